package io.shardwatch.streams;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The addresses of the monitor's pages, as people outside reach them.
 *
 * @param base without a trailing slash
 */
public record Links(String base) {

  /** An incident's id is safe in a URL. */
  public static String incidentPage(String id) {
    return "incident?id=" + id;
  }

  public static String runbookEntry(String name) {
    return "runbook#" + name;
  }

  /** A copy of an alert with links to its incident and its runbook entry. */
  public ObjectNode addTo(ObjectNode alert) {
    return alert
        .deepCopy()
        .put("url", base + '/' + incidentPage(alert.path("incident").asText()))
        .put("runbookUrl", base + '/' + runbookEntry(alert.path("kind").asText()));
  }
}
