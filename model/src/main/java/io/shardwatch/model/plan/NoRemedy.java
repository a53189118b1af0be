package io.shardwatch.model.plan;

import io.shardwatch.model.Limits;
import io.shardwatch.model.rules.Cause;

/** Why a plan has no steps. */
public enum NoRemedy implements Cure {
  NONE_NEEDED,

  /** The plans for other collections are enough. */
  OTHER_PLANS,
  TOO_LITTLE_EVIDENCE,
  /** The writes go to one document, which no key can spread. */
  ONE_DOCUMENT,
  NO_GOOD_KEY,
  /** No shard that may take the load has room for it. */
  NO_ROOM,
  /** The shards that could take the load are hot or heating themselves. */
  COOL_OTHERS_FIRST,
  /** The busy ranges are tied to their shards by zones. */
  HELD_BY_ZONES,
  /** The writes are in more small ranges than a plan can move, or in ranges too large to move. */
  NO_RANGE_TO_MOVE,
  /** A job goes through the keys in order, so it would soon leave any range that is moved. */
  SLOW_THE_SWEEP,
  NO_SHARDS,
  /** The writes go to collections beyond the limit of those that are known by name. */
  UNTRACKED,
  /** The moves that would cool the shard would heat another in another metric. */
  HEATS_ANOTHER_METRIC,
  /** The collection's one plan is for its writes. */
  WRITES_FIRST,
  /** The query analyzer must be turned on to place the reads. */
  SAMPLE_READS,
  /** The server is too old to sample queries. */
  READS_UNKNOWN,
  /** The sampled queries do not account for the reads. */
  READS_UNPLACED,
  ONE_READ_VALUE,
  NO_READS_TO_MOVE,
  /** There are more operations or bytes, and nothing says which ranges they go to. */
  LOAD_UNPLACED,
  NEEDS_A_KEY,
  CHECK_DOCUMENTS,
  CHECK_INDEXES,
  CHECK_SHARD,
  CHECK_TIME_SERIES,
  ADD_SHARDS,
  CHECK_POOLS,

  /** Planning threw an exception, which is a fault in shardwatch. */
  FAILED;

  /** The reason for a cause that no steps can answer. */
  static NoRemedy pointingAt(Cause cause) {
    if (cause.namespace().equals(Limits.OTHER_COLLECTIONS)
        && cause.kind() != Cause.Kind.SLOW_SHARD) {
      return UNTRACKED;
    }
    if (cause instanceof Cause.UnplacedReads reads) {
      return switch (reads.why()) {
        case NOT_SAMPLED -> SAMPLE_READS;
        case SERVER_TOO_OLD -> READS_UNKNOWN;
        case SAMPLE_UNFIT -> READS_UNPLACED;
      };
    }
    return switch (cause.kind()) {
      case SWEEP -> SLOW_THE_SWEEP;
      case UNSHARDED_COLLECTION -> NEEDS_A_KEY;
      case LARGE_DOCUMENTS -> CHECK_DOCUMENTS;
      case SLOW_OPERATIONS -> CHECK_INDEXES;
      case SLOW_SHARD -> CHECK_SHARD;
      case TIME_SERIES -> CHECK_TIME_SERIES;
      default -> LOAD_UNPLACED;
    };
  }
}
