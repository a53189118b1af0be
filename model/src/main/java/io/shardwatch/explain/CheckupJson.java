package io.shardwatch.explain;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.check.BlindSpot;
import io.shardwatch.model.engine.check.Checkup;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.RelaxedJson;
import io.shardwatch.model.rules.Severity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The public form of a check. Its other forms are made from this. */
public final class CheckupJson {
  private CheckupJson() {}

  /**
   * @param notes further things that were not judged, each as a sentence
   */
  public static ObjectNode of(Checkup checkup, String cluster, List<String> notes) {
    long at = checkup.excerpt().until();
    ObjectNode json =
        Json.object()
            .put("formatVersion", 1)
            .put("cluster", cluster)
            .put("at", AlertJson.time(at))
            .put("serverVersion", checkup.shape().serverVersion())
            .put("sharded", checkup.shape().sharded());
    json.putArray("findings").addAll(findings(checkup, cluster));
    ArrayNode notJudged = json.putArray("notJudged");
    checkup
        .blind()
        .forEach(
            (reason, namespaces) ->
                notJudged
                    .addObject()
                    .put("reason", Labels.of(reason))
                    .put("summary", why(reason))
                    .set("namespaces", Json.texts(namespaces)));
    notes.forEach(
        note ->
            notJudged
                .addObject()
                .put("reason", "not_covered")
                .put("summary", note)
                .putArray("namespaces"));
    ObjectNode shards = json.putObject("shards");
    checkup
        .status()
        .shards()
        .forEach(
            shard ->
                shards.putObject(shard.shard()).put("writesPerSecond", Json.rounded(shard.rate())));
    LoadJson.addTo(json, checkup.status().load());
    json.putArray("collections")
        .addAll(
            checkup.collections().stream()
                .sorted(Comparator.comparingLong(seen -> -requireNonNullElse(seen.bytes(), 0L)))
                .map(CheckupJson::collection)
                .toList());
    json.putObject("cost")
        .put(
            "documentsSampled",
            checkup.collections().stream().mapToInt(Checkup.Seen::sampled).sum())
        .put(
            "valuesMeasured", checkup.collections().stream().mapToInt(Checkup.Seen::measured).sum())
        .put("secondsListened", checkup.excerpt().seconds())
        .put("changeEvents", checkup.status().events().read());
    return json;
  }

  /** Worst first: by severity, and then with what hurts now before what will. */
  private static List<ObjectNode> findings(Checkup checkup, String cluster) {
    Stream<Map.Entry<Severity, ObjectNode>> alerts =
        checkup.alerts().stream()
            .map(
                alert ->
                    Map.entry(
                        alert.finding().severity(),
                        AlertJson.of(alert, cluster).<ObjectNode>without("incident")));
    Stream<Map.Entry<Severity, ObjectNode>> imbalances =
        checkup.imbalances().stream()
            .map(
                imbalance ->
                    Map.entry(
                        imbalance.severity(),
                        ImbalanceJson.of(
                            imbalance,
                            Optional.ofNullable(imbalance.namespace())
                                .map(checkup.plans()::get)
                                .orElse(null),
                            cluster,
                            checkup.excerpt().until())));
    return Stream.concat(alerts, imbalances)
        .sorted(Map.Entry.comparingByKey(Comparator.reverseOrder()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static ObjectNode collection(Checkup.Seen seen) {
    KeyPattern key = seen.key();
    StoredValues values = seen.values();
    ObjectNode json = Json.object().put("namespace", seen.namespace());
    json.set("key", key == null ? null : RelaxedJson.of(key.definition()));
    json.put("bytes", seen.bytes())
        .put("documentsSampled", seen.sampled())
        .put("writes", seen.writes());
    if (values != null) {
      json.put("smallestShareSeen", Json.rounded(values.smallestShareSeen()));
    }
    return json;
  }

  private static String why(BlindSpot reason) {
    return switch (reason) {
      case NO_SHARDS ->
          "Shard keys, balance and hot shards: this is a replica set, which has no shards. To try"
              + " a key before sharding, run 'shardwatch review NAMESPACE --mongodb-uri URI --key"
              + " KEY'.";
      case STREAM_STALLED ->
          "Hot shards and hot keys: the change stream did not move on. A shard may be down.";
      case STREAM_TOO_BUSY ->
          "The true write rates: there were more writes than one change stream could deliver, so"
              + " the rates here are too low. The shards' shares are right.";
      case WRITES_MISSING -> "Hot shards: many writes could not be routed or read.";
      case TOO_FEW_WRITES ->
          "Heat in writes: no shard took enough writes to be called hot. Check again under load.";
      case BALANCER_LOG -> "Failures of the balancer: its logs in config could not be read.";
      case OUT_OF_TIME ->
          "What these collections store: time ran out. Give a longer --read-for, or --include"
              + " them.";
      case NO_SIZES ->
          "What these collections store: their sizes were refused or timed out. The roles needed"
              + " are readAnyDatabase and clusterMonitor.";
      case NO_SAMPLE ->
          "The stored keys of these collections: a sample was refused, timed out, or would have"
              + " made a shard scan too much.";
      case TOO_FEW_DOCUMENTS ->
          "The stored keys of these collections: they held too few documents, so only their new"
              + " writes could show a key that is coarse or rises.";
      case NO_INSERT_ORDER ->
          "Whether the keys of these collections rise: there were too few inserts, and only"
              + " ObjectIds as _id tell the order of stored documents.";
    };
  }
}
