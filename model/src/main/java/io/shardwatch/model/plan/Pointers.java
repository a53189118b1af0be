package io.shardwatch.model.plan;

import io.shardwatch.model.Limits;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where to look, for heat in a metric other than writes that no steps can be planned for. */
public final class Pointers {
  private Pointers() {}

  /**
   * It rests on the cause alone, so it needs no state.
   *
   * @param writesPlanned whether the collection has a plan for its writes
   */
  public static Plan planFor(Finding finding, boolean writesPlanned) {
    return new Plan(
        finding.namespace(),
        new Plan.Start(null, null, ""),
        writesPlanned && Problems.isPlanned(finding) ? Cure.WRITES_FIRST : cureFor(finding.cause()),
        List.of(),
        new Effect(Map.of(), Map.of(), List.of(), Map.of(), Map.of(), 0L),
        List.of(),
        new Plan.Relief(finding.metric(), Map.of(), Map.of()));
  }

  private static Cure cureFor(@Nullable Cause cause) {
    if (cause == null) {
      return Cure.LOAD_UNPLACED;
    }
    if (cause.namespace().equals(Limits.OTHER_COLLECTIONS)
        && cause.kind() != Cause.Kind.SLOW_SHARD) {
      return Cure.UNTRACKED;
    }
    if (cause instanceof Cause.UnplacedReads reads) {
      return switch (reads.why()) {
        case NOT_SAMPLED -> Cure.SAMPLE_READS;
        case SERVER_TOO_OLD -> Cure.READS_UNKNOWN;
        case SAMPLE_UNFIT -> Cure.READS_UNPLACED;
      };
    }
    return switch (cause.kind()) {
      case UNSHARDED_COLLECTION -> Cure.NEEDS_A_KEY;
      case LARGE_DOCUMENTS -> Cure.CHECK_DOCUMENTS;
      case SLOW_OPERATIONS -> Cure.CHECK_INDEXES;
      case SLOW_SHARD -> Cure.CHECK_SHARD;
      case TIME_SERIES -> Cure.CHECK_TIME_SERIES;
      default -> Cure.LOAD_UNPLACED;
    };
  }
}
