package io.shardwatch.model.rules;

import io.shardwatch.model.alert.Cause;

/** What to do about each cause. */
final class Remedies {
  private Remedies() {}

  static String of(Cause cause, String namespace) {
    return switch (cause) {
      case HOT_KEY ->
          "Refine the key of %s with a suffix that does not rise, such as a hashed _id, then move part of the value's range. If the writes go to one document, no key helps and the application must spread them."
              .formatted(namespace);
      case MONOTONIC_KEY ->
          "Reshard %s to a key that hashes the moving field, or that starts with an evenly spread one. Moving chunks only moves the hot spot."
              .formatted(namespace);
      case LOW_CARDINALITY -> "Reshard %s to a key with many more values.".formatted(namespace);
      case HOT_RANGE ->
          "The key of %s is fine. Split the busy range and move part of it to a cooler shard with moveRange."
              .formatted(namespace);
      case UNSHARDED_COLLECTION -> "Shard %s, or move it to a cooler shard.".formatted(namespace);
    };
  }
}
