package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.review.Review;

/** The public JSON form of a review. */
final class ReviewJson {
  private ReviewJson() {}

  static ObjectNode of(Review review) {
    Review.Decision decision = review.decision();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("formatVersion", 1)
            .put("namespace", review.namespace())
            .put("verdict", Labels.of(decision.action()))
            .put("summary", decision.headline())
            .put("basis", review.basis());
    json.set(
        "recommended",
        decision.key() == null ? null : StatusJson.document(decision.key().definition()));
    decision.reasons().forEach(json.putArray("reasons")::add);
    json.put("chunkSizeBytes", review.chunkSizeBytes());
    json.putArray("keys").addAll(review.keys().stream().map(key -> key(review, key)).toList());
    ObjectNode migration =
        json.putObject("migration")
            .put("commands", String.join("\n", review.migration().commands()));
    review.migration().notes().forEach(migration.putArray("notes")::add);
    return json;
  }

  private static ObjectNode key(Review review, Review.Key key) {
    KeyPattern pattern = key.pattern();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.set("key", StatusJson.document(pattern.definition()));
    json.put("origin", Labels.of(key.origin()))
        .put("coverage", StatusJson.rounded(key.coverage()))
        .put("distinctValues", key.distinctValues())
        .put("estimated", key.estimated())
        .put("direction", Labels.of(key.direction()));
    key.findings().stream().map(Labels::of).forEach(json.putArray("findings")::add);
    ArrayNode top = json.putArray("topValues");
    key.topValues()
        .forEach(
            value ->
                top.add(StatusJson.topValue(pattern, value.key(), value.share(), value.margin())));
    Review.Prediction prediction = key.prediction();
    json.put("largestValueBytes", Math.round(key.largestValueBytes()))
        .put("busiestShardShare", StatusJson.rounded(prediction.busiestShare()));
    prediction
        .writeShares()
        .forEach(
            (shard, share) ->
                json.withObjectProperty("writeShares").put(shard, StatusJson.rounded(share)));
    prediction
        .byteShares()
        .forEach(
            (shard, share) ->
                json.withObjectProperty("byteShares").put(shard, StatusJson.rounded(share)));
    prediction.splitPoints().stream()
        .map(point -> StatusJson.document(pattern.label(point)))
        .forEach(json.putArray("splitPoints")::add);
    ArrayNode queries = json.putArray("queries");
    for (int i = 0; i < key.queries().size(); i++) {
      ObjectNode query =
          queries.addObject().set("filter", StatusJson.document(review.queries().get(i).parsed()));
      query
          .put("count", review.queries().get(i).count())
          .put("targeting", Labels.of(key.queries().get(i).spread()));
      key.queries().get(i).shards().forEach(query.putArray("shards")::add);
    }
    ArrayNode checks = json.putArray("checks");
    key.checks()
        .forEach(
            check ->
                checks
                    .addObject()
                    .put("name", check.name())
                    .put("result", Labels.of(check.result()))
                    .put("detail", check.detail()));
    return json;
  }
}
