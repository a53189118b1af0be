package io.shardwatch.app.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.monitor.Health;
import io.shardwatch.app.notify.Notifier;
import io.shardwatch.app.output.Links;
import java.util.List;
import java.util.Optional;

/** What the HTTP server can see of a running monitor. */
public interface View {

  String cluster();

  /** Whether some namespaces are left out. */
  boolean partial();

  Links links();

  Health health();

  /** The latest changes of all alerts, oldest first. */
  List<ObjectNode> alertHistory();

  /** Empty without a webhook. */
  Optional<Notifier.Deliveries> deliveries();
}
