package io.shardwatch.app.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.monitor.Health;
import io.shardwatch.app.output.StatusJson;
import io.shardwatch.model.judge.Status;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The JSON endpoints. */
public record Api(
    String cluster, boolean partial, Supplier<Health> source, Supplier<List<ObjectNode>> history) {
  private static final int OK = 200;
  private static final int UNAVAILABLE = 503;

  record Reply(int status, JsonNode body) {}

  Reply health() {
    Health health = source.get();
    return new Reply(
        OK,
        JsonNodeFactory.instance
            .objectNode()
            .put("state", health.state())
            .put("feedStale", health.feedStale())
            .put("catalogStale", health.catalogStale())
            .put("lagSeconds", health.lagSeconds()));
  }

  Reply status() {
    Health health = source.get();
    return fromJudge(
        health, status -> StatusJson.of(status, cluster, partial).put("state", health.state()));
  }

  Reply alerts() {
    return fromJudge(source.get(), status -> StatusJson.alerts(status.firing(), cluster));
  }

  Reply alertHistory() {
    return new Reply(OK, JsonNodeFactory.instance.arrayNode().addAll(history.get()));
  }

  /** An empty answer would read as a healthy cluster, so not knowing is an error. */
  private static Reply fromJudge(Health health, Function<Status, JsonNode> view) {
    Status status = health.status();
    return status == null
        ? new Reply(
            UNAVAILABLE,
            JsonNodeFactory.instance
                .objectNode()
                .put("error", "the judge is still starting, or runs on another instance")
                .put("state", health.state()))
        : new Reply(OK, view.apply(status));
  }
}
