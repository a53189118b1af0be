package io.shardwatch.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** An alert that an earlier release put on the alerts topic comes without its discreet form. */
public final class PublishedAlertUpgrade {
  private PublishedAlertUpgrade() {}

  /** Such an alert has key values only in its three texts, and lists each as it stands there. */
  public static ObjectNode withoutKeyValues(ObjectNode alert, String placeholder) {
    ObjectNode copy = alert.deepCopy();
    for (JsonNode value : alert.path("keyValues")) {
      for (String field : List.of("summary", "remedy", "commands")) {
        copy.put(field, copy.path(field).asText().replace(value.asText(), placeholder));
      }
    }
    copy.putArray("keyValues");
    // Should a newer record ever lose its header on the way, its bounds must not show.
    return copy.without("plan");
  }
}
