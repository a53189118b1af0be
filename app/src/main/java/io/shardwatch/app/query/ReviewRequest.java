package io.shardwatch.app.query;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /api/review}.
 *
 * @param keys to try beside the configured candidates, each as JSON
 * @param shards how many to plan for, where the cluster has none yet
 */
public record ReviewRequest(
    List<String> keys, List<CollectionDetails.Query> queries, @Nullable Integer shards) {
  /** Each is tried on all the evidence, while other reviews wait. */
  private static final int MAX_KEYS = 100;

  public ReviewRequest {
    keys = requireNonNullElse(keys, List.of());
    queries = requireNonNullElse(queries, List.of());
    if (keys.size() > MAX_KEYS) {
      throw new BadInputException("a review tries at most " + MAX_KEYS + " keys");
    }
    if (shards != null) {
      checkedShards(shards);
    }
  }

  public static int checkedShards(int shards) {
    if (shards < 2 || shards > 1000) {
      throw new BadInputException("--shards is from 2 to 1000");
    }
    return shards;
  }

  public Review answer(ReviewInput input) {
    if (shards != null && input.whole().shape().sharded()) {
      throw new BadInputException("--shards is only for data that is not in a sharded cluster yet");
    }
    List<KeyPattern> patterns = keys.stream().map(KeyPattern::parse).toList();
    patterns.forEach(new KnownFields(input.whole())::require);
    return Reviewer.review(shards == null ? input : input.onShards(shards), patterns, queries);
  }
}
