package io.shardwatch.explain;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.review.DurationEstimate;
import io.shardwatch.model.engine.review.DurationEstimate.Phase;
import io.shardwatch.model.engine.review.Pace;
import io.shardwatch.model.engine.review.Span;
import io.shardwatch.model.mongo.routing.Resources.Copy;
import java.util.ArrayList;
import java.util.List;

/** Says how long a plan runs, and what that rests on. */
record DurationText(DurationEstimate estimate, String namespace) {
  List<String> sentences() {
    Span total = estimate.total();
    List<String> sentences = new ArrayList<>();
    if (total == null) {
      sentences.add("Without sizes, its duration is not known.");
    } else {
      sentences.add(
          "Expect it to take "
              + range(total)
              + (estimate.phases().isEmpty() ? ", since it only changes metadata." : "."));
    }
    estimate.phases().forEach(phase -> sentences.add(phase(phase, total != null)));
    return sentences;
  }

  /** That of the data's movement. Index builds are always assumed. */
  String basis() {
    for (Phase phase : estimate.phases()) {
      if (phase.pace() instanceof Pace.Measured measured) {
        return measured.reshards() ? "past_reshards" : "past_migrations";
      }
    }
    return "assumed";
  }

  private String phase(Phase phase, boolean sized) {
    String bytes = sized ? Figures.bytes(phase.bytes()) : "the data";
    String work =
        switch (phase.kind()) {
          case INDEX_BUILD -> "Building the index over " + bytes + " on the fullest shard";
          case MOVES -> "Moving " + bytes + ", one piece at a time,";
          case COPY -> "Copying and indexing " + bytes + " on the shard that gets most";
        };
    return work
        + (sized ? " takes " + range(phase.time()) + ", " : " runs ")
        + pace(phase.pace())
        + '.'
        + (phase.kind() == DurationEstimate.Kind.COPY
            ? " MongoDB ends no copy in under "
                + Durations.describe(DurationEstimate.MIN_COPY_SECONDS)
                + '.'
            : "");
  }

  private String pace(Pace pace) {
    if (pace instanceof Pace.Assumed assumed) {
      return "at an assumed %s to %s a second%s"
          .formatted(
              Figures.bytes(assumed.slowest()),
              Figures.bytes(assumed.fastest()),
              assumed.fixed().high() == 0 ? "" : ", plus " + range(assumed.fixed()) + " a piece");
    }
    var measured = (Pace.Measured) pace;
    List<Copy> copies = measured.copies();
    return "going by %s of %s, which took %s for %s%s"
        .formatted(
            Figures.plural(copies.size(), measured.reshards() ? "past reshard" : "past migration"),
            copies.stream().allMatch(copy -> copy.namespace().equals(namespace))
                ? "this collection"
                : "this cluster",
            Durations.describe(Math.round(copies.stream().mapToLong(Copy::millis).sum() / 1000.0)),
            Figures.bytes((double) copies.stream().mapToLong(Copy::bytes).sum()),
            measured.reshards() ? " on one shard" : "");
  }

  private static String range(Span span) {
    String low = Durations.describe(Math.max(1, Math.round(span.low())));
    String high = Durations.describe(Math.max(1, Math.round(span.high())));
    return low.equals(high) ? "about " + low : low + " to " + high;
  }
}
