package io.shardwatch.model.alert;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a rule found.
 *
 * @param figures the numbers behind the summary, by their name in the alert's JSON
 * @param keyValues each key value as it stands in the summary, so that it can be hidden
 * @param expectation for forecasts
 */
public record Finding(
    Severity severity,
    @Nullable String shard,
    @Nullable String namespace,
    @Nullable Cause cause,
    String summary,
    Remedy remedy,
    Map<String, Double> figures,
    List<String> keyValues,
    @Nullable Expectation expectation) {

  /** Whether someone who knows the other finding would want to hear of this one. */
  boolean isNewsAfter(Finding other) {
    boolean moved =
        expectation != null && other.expectation != null && !other.expectation.allows(expectation);
    return moved
        || severity != other.severity
        || cause != other.cause
        || !Objects.equals(namespace, other.namespace)
        || !Objects.equals(shard, other.shard);
  }
}
