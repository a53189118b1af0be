package io.shardwatch.model.alert;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a rule found. The summary and the remedy may hold key values.
 *
 * @param figures the numbers behind the summary, by their name in the alert's JSON
 * @param keyValues each key value as it stands in the texts, so that it can be hidden
 */
public record Finding(
    Severity severity,
    @Nullable String shard,
    @Nullable String namespace,
    @Nullable Cause cause,
    String summary,
    String remedy,
    Map<String, Double> figures,
    List<String> keyValues) {

  /** Whether someone who knows the other finding would want to hear of this one. */
  boolean isNewsAfter(Finding other) {
    return severity != other.severity
        || cause != other.cause
        || !Objects.equals(namespace, other.namespace)
        || !Objects.equals(shard, other.shard);
  }
}
