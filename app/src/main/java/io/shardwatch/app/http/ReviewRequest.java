package io.shardwatch.app.http;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.review.Review;
import io.shardwatch.model.review.Reviewer;
import io.shardwatch.model.review.Subject;
import io.shardwatch.model.routing.CollectionDetails;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /api/review}.
 *
 * @param keys to try beside the configured candidates, each as JSON
 * @param shards how many to plan for, where the cluster has none yet
 */
public record ReviewRequest(
    List<String> keys, List<CollectionDetails.Query> queries, @Nullable Integer shards) {

  public ReviewRequest {
    keys = requireNonNullElse(keys, List.of());
    queries = requireNonNullElse(queries, List.of());
  }

  /**
   * @param configured the candidates that the monitor tracks anyway
   */
  public Review answer(Subject found, List<KeyPattern> configured) {
    if (shards != null && (shards < 2 || shards > 1000 || found.shape().sharded())) {
      throw new BadInputException(
          "--shards is from 2 to 1000, and only for data that is not in a sharded cluster yet");
    }
    Subject subject = shards == null ? found : found.onShards(shards);
    List<KeyPattern> asked = keys.stream().map(KeyPattern::parse).toList();
    Reviewer.requireTriable(subject, asked);
    return Reviewer.review(
        subject, Stream.concat(asked.stream(), configured.stream()).distinct().toList(), queries);
  }
}
