package io.shardwatch.benchmarks.referee;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;

/** Reads one statement's public JSON, and records the rulings on it. */
record Said(History history, Playthrough.Statement statement, Rulings rulings) {
  JsonNode json() {
    return statement.alert();
  }

  String text(String field) {
    return json().path(field).asText();
  }

  boolean is(String field, String value) {
    return text(field).equals(value);
  }

  String shard() {
    return text("shard");
  }

  double number(String pointer) {
    return json().requiredAt(pointer).asDouble();
  }

  long time(String field) {
    return Instant.parse(json().requiredAt('/' + field).asText()).getEpochSecond();
  }

  void rule(Claim claim, boolean isTrue, String truth) {
    rulings.add(
        claim,
        isTrue,
        () ->
            "At %d s, but %s: %s %s %s%n  %s"
                .formatted(
                    statement.time() - Playthrough.START,
                    truth,
                    text("summary"),
                    json().path("outcome"),
                    json().path("plan").<JsonNode>deepCopy() instanceof ObjectNode plan
                        ? plan.without(List.of("risks", "undo", "steps"))
                        : "",
                    history));
  }
}
