package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Limits;
import java.net.URLEncoder;

/**
 * The addresses of the monitor's pages, as people outside reach them.
 *
 * @param base without a trailing slash
 */
public record Links(String base) {

  public static String collectionPath(String namespace) {
    return namespace.equals(Limits.OTHER_COLLECTIONS)
        ? "/"
        : "/collection?ns=" + URLEncoder.encode(namespace, UTF_8);
  }

  /** A copy of an alert with links to its page and its runbook entry. */
  public ObjectNode addTo(ObjectNode alert) {
    return alert
        .deepCopy()
        .put("url", base + collectionPath(alert.path("namespace").asText()))
        .put("runbookUrl", base + "/runbook#" + alert.path("kind").asText());
  }
}
