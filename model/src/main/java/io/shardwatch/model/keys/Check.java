package io.shardwatch.model.keys;

import java.util.List;

/**
 * One mechanical check of one key.
 *
 * @param cases what it found, where the result is not OK
 */
public record Check(Topic topic, Result result, List<Case> cases) {
  /** What is checked. */
  public enum Topic {
    SUPPORTING_INDEX,
    UNIQUE_INDEXES,
    ARRAYS,
    MISSING_FIELDS,
    HASHED_FRACTIONS,
    KEY_UPDATES,
    WRITE_FILTERS,
    /** Whether the fields that no write has shown tell the documents apart. */
    UNSEEN_FIELD,
    /** Whether a hashed field keeps writes from naming one shard. */
    COLLATION,
    ZONES
  }

  /** The outcome. */
  public enum Result {
    OK,
    WARNING,
    BLOCKS,
    NOT_CHECKED
  }

  /** Some fields, and how many writes or filters they concern, where that applies. */
  public record Case(List<String> fields, long count, double share) {}

  Check(Topic topic, Result result) {
    this(topic, result, List.of());
  }

  /** Nothing was found, which says nothing of the fields that were not looked at. */
  static Check passedBut(Topic topic, List<String> unseen) {
    return unseen.isEmpty()
        ? new Check(topic, Result.OK)
        : new Check(topic, Result.NOT_CHECKED, List.of(new Case(unseen, 0, 0)));
  }
}
