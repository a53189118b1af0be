package io.shardwatch.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import java.util.List;
import java.util.regex.Pattern;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.json.JsonParseException;
import org.jspecify.annotations.Nullable;

/**
 * Version 1 stored a firing alert as sentences and figures. This reads the symptom and its cause
 * back out of them. The commands are left behind, and the alert gets a plan with the next slice.
 */
final class AlertUpgrade {
  private AlertUpgrade() {}

  static ObjectNode toVersion2(ObjectNode entry) {
    for (String part : List.of("published", "current")) {
      if (entry.get(part) instanceof ObjectNode alert) {
        Finding finding =
            new Old(alert.path("finding"), alert.path("at").asLong())
                .finding(AlertKind.valueOf(alert.path("kind").asText()));
        alert.retain("at", "since").set("finding", StoredFormats.MAPPER.valueToTree(finding));
      }
    }
    return entry;
  }

  private record Old(JsonNode stored, long at) {
    Finding finding(AlertKind kind) {
      return new Finding(
          Severity.valueOf(text("severity")),
          symptom(kind),
          stored.hasNonNull("cause") ? cause() : null);
    }

    private Symptom symptom(AlertKind kind) {
      String namespace = text("namespace");
      String shard = stored.path("shard").textValue();
      double rate = figure("writesPerSecond");
      double limit = figure("limit");
      return switch (kind) {
        case HOT_SHARD -> new Symptom.HotShard(reading());
        case HOT_SHARD_FORECAST ->
            new Symptom.Heating(
                reading(),
                says("will reach its capacity"),
                Forecast.Course.STEADY,
                0,
                (long) figure("trendSeconds"),
                requireNonNull(expectation()),
                null);
        case HOT_KEY ->
            new Symptom.HotKey(
                namespace,
                valueFields(),
                value(),
                shard,
                figure("share"),
                limit,
                rate,
                (int) number("the limit on ([\\d,]+) shard"));
        case MONOTONIC_KEY ->
            new Symptom.MovingEdge(namespace, key(), edge(figure("share")), limit, rate);
        case LOW_CARDINALITY ->
            new Symptom.FewValues(
                namespace,
                key(),
                (long) figure("distinctValues"),
                limit,
                rate,
                (int) number("spread over ([\\d,]+) shard"));
        case PLAN_STALLED, CLUSTER_CAPACITY, ROUTER_OVERLOAD ->
            throw new BadInputException("a stored alert has a kind that its version lacks");
        case JUMBO_FORECAST ->
            stored.path("figures").has("jumboChunks")
                ? new Symptom.FlaggedChunks(
                    namespace, KeyPattern.ID, (int) figure("jumboChunks"), List.of())
                : new Symptom.GrowingValue(
                    namespace,
                    valueFields(),
                    value(),
                    shard,
                    figure("bytes"),
                    Durations.parse(found("in the last (\\d+ [smhd])")).toSeconds(),
                    figure("bytesPerSecond"),
                    limit,
                    expectation());
      };
    }

    private Cause cause() {
      String namespace = text("namespace");
      return switch (Cause.Kind.valueOf(text("cause"))) {
        case HOT_KEY ->
            new Cause.HeavyValue(
                namespace, valueFields(), value(), number("([\\d.]+)% of the writes to") / 100);
        case MONOTONIC_KEY ->
            new Cause.KeyEdge(namespace, key(), edge(number("([\\d.]+)% of the inserts") / 100));
        case LOW_CARDINALITY ->
            new Cause.CoarseKey(namespace, key(), (long) number("has only ([\\d,]+) value"));
        case HOT_RANGE -> new Cause.HotRange(namespace);
        case UNSHARDED_COLLECTION -> new Cause.Unsharded(namespace);
        default -> throw new BadInputException("a stored alert has a cause that its version lacks");
      };
    }

    private Symptom.Reading reading() {
      return new Symptom.Reading(
          text("shard"),
          figure("writesPerSecond"),
          says("its peers") ? Double.valueOf(figure("peerWritesPerSecond")) : null,
          says("of its capacity of")
              ? Double.valueOf(number("of its capacity of ([\\d,]*\\d)"))
              : null,
          figure("limit"));
    }

    private Edge edge(double share) {
      return new Edge(
          says("the falling edge") ? Direction.FALLING : Direction.RISING,
          share,
          value(),
          text("shard"));
    }

    private @Nullable Expectation expectation() {
      JsonNode times = stored.path("expectation");
      return times.isNull()
          ? null
          : new Expectation(
              at,
              times.path("at").asLong(),
              times.path("earliest").asLong(),
              times.path("latest").asLong());
    }

    private KeyPattern key() {
      return KeyPattern.of(document(found("(?:its|the) key (\\{.*?(?:: 1|\"hashed\")})")));
    }

    /** The sentence does not say which of them is hashed. The next verdict puts that right. */
    private KeyPattern valueFields() {
      return new KeyPattern(List.copyOf(shownValue().keySet()), -1);
    }

    private KeyValue value() {
      return KeyValue.ofBound(shownValue());
    }

    private BsonDocument shownValue() {
      return document(stored.path("keyValues").path(0).asText("{}"));
    }

    /** From mongosh syntax. A value of a rare type is kept as its text. */
    private static BsonDocument document(String shell) {
      String json =
          shell
              .replace(" Long(\"", " NumberLong(\"")
              .replace(" Decimal128(\"", " NumberDecimal(\"")
              .replace(" new Date(\"", " ISODate(\"");
      try {
        return BsonDocument.parse(json);
      } catch (JsonParseException | BSONException | IllegalArgumentException rare) {
        return new BsonDocument("value", new BsonString(shell));
      }
    }

    private double number(String pattern) {
      return Double.parseDouble(found(pattern).replace(",", ""));
    }

    /** The last match, since a key value at the start of the sentence could be any text. */
    private String found(String pattern) {
      return Pattern.compile(pattern)
          .matcher(text("summary"))
          .results()
          .reduce((first, second) -> second)
          .orElseThrow()
          .group(1);
    }

    private boolean says(String words) {
      return text("summary").contains(words);
    }

    private double figure(String name) {
      return stored.path("figures").path(name).asDouble();
    }

    private String text(String field) {
      return stored.path(field).asText();
    }
  }
}
