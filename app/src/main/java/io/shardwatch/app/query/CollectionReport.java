package io.shardwatch.app.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.engine.review.Heatmap;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a collection's page shows of its evidence.
 *
 * @param at the event time that it reaches to
 * @param review in its public JSON
 * @param key null for a collection that is not sharded
 * @param storedBytes by shard; empty where they are not known
 */
public record CollectionReport(
    long at,
    JsonNode review,
    Heatmap heatmap,
    @Nullable KeyPattern key,
    Placement placement,
    Map<String, Long> storedBytes) {
  /** Those that hold a range of it. */
  public List<String> shards() {
    return placement.ranges().stream().map(PlacedRange::shard).distinct().toList();
  }

  static CollectionReport of(ReviewInput input, List<String> keys) {
    CollectionEvidence whole = input.whole();
    CollectionDetails.Sizes sizes = whole.details().sizes();
    return new CollectionReport(
        whole.routing().now(),
        ReviewJson.of(new ReviewRequest(keys, List.of(), null).answer(input)),
        Heatmap.of(whole, input.findings()),
        whole.currentKey(),
        whole.placement(),
        sizes == null || sizes.dataBytesByShard() == null ? Map.of() : sizes.dataBytesByShard());
  }
}
