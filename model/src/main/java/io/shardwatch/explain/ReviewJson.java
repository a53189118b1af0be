package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.review.ChangePlan;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.facts.reads.Reach;
import io.shardwatch.model.keys.Check;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.RelaxedJson;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The public form of a review. Its other forms, and saved reviews, are made from this. */
public final class ReviewJson {
  private static final int TOP_VALUES = 5;

  private ReviewJson() {}

  public static ObjectNode of(Review review) {
    CollectionEvidence collection = review.collection();
    var verdict = new VerdictText(review);
    var evidence = new EvidenceText(review);
    KeyPattern recommended = review.recommended();
    ObjectNode json =
        Json.object()
            .put("formatVersion", 1)
            .put("namespace", collection.namespace())
            .put("verdict", verdict.verdict())
            .put("summary", verdict.headline())
            .put("basis", evidence.basis());
    json.set("recommended", recommended == null ? null : RelaxedJson.of(recommended.definition()));
    json.set("reasons", Json.texts(verdict.reasons()));
    Traffic traffic = collection.traffic();
    boolean timed = traffic.export() == null && !traffic.eras().isEmpty();
    json.putObject("evidence")
        .put("source", traffic.export() == null ? "writes" : Labels.of(traffic.export().source()))
        .put("count", traffic.writes())
        .put("from", timed ? Instant.ofEpochSecond(traffic.from()).toString() : null)
        .put("until", timed ? Instant.ofEpochSecond(traffic.until()).toString() : null);
    json.set("shards", Json.texts(collection.shards()));
    json.put("chunkSizeBytes", collection.storage().chunkSizeBytes());
    collection
        .valuesUnder(KeyPattern.ID)
        .ifPresent(
            stored -> json.put("smallestShareSeen", Json.rounded(stored.smallestShareSeen())));
    json.putArray("keys")
        .addAll(review.choice().trials().stream().map(key -> key(review, key)).toList());
    ArrayNode untried = json.putArray("untried");
    review
        .choice()
        .untried()
        .forEach(
            key ->
                untried
                    .addObject()
                    .<ObjectNode>set("key", RelaxedJson.of(key.definition()))
                    .put("reason", evidence.untried(key)));
    json.putObject("searched")
        .put("keys", review.choice().searched())
        .set("fields", Json.texts(review.choice().fields()));
    json.set("plan", PlanJson.of(new PlanText(review.advice()), KeyValues.shown()));
    ChangePlan change = ChangePlan.of(review).orElse(null);
    if (change != null) {
      json.set("change", new ChangeJson(review, change).json());
    }
    json.putObject("migration")
        .put("commands", String.join("\n", Script.of(review.plan(), KeyValues.shown())))
        .set("notes", Json.texts(notes(review, change)));
    return json;
  }

  private static List<String> notes(Review review, @Nullable ChangePlan change) {
    Plan plan = review.plan();
    if (plan.steps().isEmpty()
        && review.findings().isEmpty()
        && plan.cure() != Remedy.WAIT_FOR_BALANCER) {
      return List.of();
    }
    var text = new PlanText(review.advice());
    List<String> notes = new ArrayList<>(text.sentences());
    if (change != null && plan.cure() == Remedy.RESHARD) {
      notes.add(new ReadinessText(review, change).freeSpace());
    }
    if (!plan.steps().isEmpty()) {
      notes.add("To undo it: " + text.undo());
    }
    return notes;
  }

  private static ObjectNode key(Review review, Trial key) {
    CollectionEvidence collection = review.collection();
    var text = new KeyText(review, key);
    // Where _id has stood in for a field, its values are not the key's.
    boolean seen = key.evidence().unseen().isEmpty();
    KeyPattern pattern = key.pattern();
    ObjectNode json = Json.object();
    json.set("key", RelaxedJson.of(pattern.definition()));
    json.put("origin", Labels.of(key.origin()))
        .put("coverage", Json.rounded(key.coverage()))
        .put("tradeOff", text.tradeOff())
        .put("load", Json.rounded(key.load()))
        .put("distinctValues", seen ? Long.valueOf(key.profile().wholeKey().distinct()) : null)
        .put("estimated", key.evidence().isEstimated())
        .put("direction", Labels.of(key.direction()))
        .<ObjectNode>set("unseenFields", Json.texts(key.evidence().unseen()))
        .<ObjectNode>set("firing", Json.texts(text.firing().stream().map(Labels::of).toList()))
        .set("findings", Json.texts(key.findings().stream().map(Labels::of).toList()));
    json.putArray("topValues")
        .addAll(
            key.profile().wholeKey().top().stream()
                .limit(seen ? TOP_VALUES : 0)
                .map(value -> Json.topValue(pattern, value))
                .toList());
    Trial.Prediction prediction = key.prediction();
    json.put("largestValueBytes", Math.round(key.largestValueBytes()))
        .put("busiestShardShare", Json.rounded(prediction.busiestShare()));
    OptionalDouble until = text.movableUntil();
    json.put(
        "movableUntilBytes",
        until.isPresent() ? Long.valueOf(Math.round(until.getAsDouble())) : null);
    ValueSize largest = key.largestValue();
    if (largest != null) {
      ObjectNode value =
          json.putObject("largestValue")
              .put("bytes", Math.round(largest.bytes()))
              .put("marginBytes", Math.round(largest.margin()))
              .put("basis", Labels.of(largest.basis()));
      value.set("value", RelaxedJson.of(pattern.label(largest.value())));
      if (key.origin() == Trial.Origin.CURRENT) {
        value.put("shard", collection.placement().shardAt(largest.position()));
      }
    }
    json.set("writeShares", Json.numbers(prediction.writeShares()));
    json.set("byteShares", Json.numbers(prediction.byteShares()));
    List<PlacedRange> ranges =
        key.evidence().hasKnownBounds() ? prediction.placement().ranges() : List.of();
    json.putArray("splitPoints")
        .addAll(
            ranges.stream()
                .skip(1)
                .map(placed -> RelaxedJson.of(pattern.label(pattern.padded(placed.range().min()))))
                .toList());
    json.set("owners", Json.texts(ranges.stream().map(PlacedRange::shard).toList()));
    List<CollectionDetails.Query> queries = collection.queries();
    json.set(
        "queries",
        Json.lazyArray(queries.size(), i -> query(queries.get(i), key.queries().get(i))));
    json.putArray("checks").addAll(key.checks().stream().map(ReviewJson::check).toList());
    return json;
  }

  private static ObjectNode check(Check check) {
    var text = new CheckText(check);
    return Json.object()
        .put("name", text.name())
        .put("result", Labels.of(check.result()))
        .put("detail", text.detail());
  }

  private static ObjectNode query(CollectionDetails.Query query, Reach reach) {
    return Json.object()
        .<ObjectNode>set("filter", RelaxedJson.of(query.parsed()))
        .put("count", query.count())
        .put("targeting", Labels.of(reach.spread()))
        .set("shards", Json.texts(reach.shards()));
  }
}
