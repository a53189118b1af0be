package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.simulation.Simulation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Plays one scenario with one seed through the real fold and judge, with default settings. */
final class Trial {
  /** Midnight, UTC. */
  private static final long EPOCH = 1_800_057_600;

  private final Case test;
  private final long from;
  private final Simulation simulation;
  private final HotMoments hotMoments;
  private final Judge judge;
  private final Fold fold;
  private final List<Alert> alerts = new ArrayList<>();
  private Map<String, Double> counts = new HashMap<>();
  private boolean judging = true;
  private long offset;

  private Trial(Case test, int shards, long seed, long start) {
    this.test = test;
    from = start + test.expect().from().toSeconds();
    simulation =
        new Simulation(
            test.scenario().withShards(shards),
            start,
            Fingerprints.combine(Fingerprints.of(test.name()), 100 * seed + shards));
    hotMoments =
        new HotMoments(simulation.catalog(), test.settings().shards().in(test.expect().metric()));
    judge =
        new Judge(test.settings(), simulation.catalog(), Scope.ALL, Shelves.onHeap(), this::note);
    fold = new Fold("trial", simulation.catalog(), Scope.ALL, Shelves.onHeap(), this::accept);
  }

  static Outcome run(Case test, int shards, long seed) {
    // Each seed starts at another point of the judge's minutes and hours.
    long start = EPOCH + Slices.SECONDS * new SplittableRandom(seed).nextLong(720);
    long end = start + test.scenario().duration().toSeconds();
    var trial = new Trial(test, shards, seed, start);
    for (long slice = start; slice < end && !trial.isDecided(); slice += Slices.SECONDS) {
      trial.play(slice);
    }
    return new Outcome(
        test,
        shards,
        seed,
        trial.from,
        end,
        List.copyOf(trial.alerts),
        trial.hotMoments.hotAt(),
        trial.hotMoments.warnings());
  }

  private void play(long slice) {
    long end = slice + Slices.SECONDS;
    simulation.pollAt(slice).ifPresent(this::accept);
    if (test.countsOnly() || !judging) {
      simulation.countsAt(slice).forEach(this::accept);
    } else {
      LongStream.range(slice, end)
          .forEach(
              second -> simulation.writesAt(second).forEach(write -> fold.accept(write, offset++)));
      fold.drain();
    }
    if (judging) {
      judge.advanceFully(end);
    }
    hotMoments.add(end, counts);
    counts = new HashMap<>();
  }

  private void accept(Summary summary) {
    if (summary instanceof Summary.Writes writes) {
      writes
          .counts()
          .byShard()
          .forEach(
              (shard, written) -> {
                count(Metric.WRITES, shard, (double) written.total());
                count(Metric.WRITE_BYTES, shard, (double) written.writtenBytes());
              });
    }
    if (judging) {
      judge.accept(summary);
    }
  }

  private void accept(LoadPoll poll) {
    simulation.catalog().polls().put(poll);
    simulation.catalog().polls().remove(poll.slice() - 2 * PolledLoad.STEADY_SECONDS);
    for (Map<String, Work> byShard : poll.work().values()) {
      byShard.forEach(
          (shard, work) -> {
            count(Metric.READS, shard, (double) work.reads());
            count(Metric.BUSY_TIME, shard, work.readMicros() / 1e6);
          });
    }
  }

  private void count(Metric metric, String shard, double amount) {
    if (metric == test.expect().metric()) {
      counts.merge(shard, amount, Double::sum);
    }
  }

  private void note(Alert alert) {
    if (alert.change() != Alert.Change.RESOLVED) {
      alerts.add(alert);
    }
    // Once the awaited alert has come, only the shards' counts still matter.
    judging &= alert.at() < from || !isAwaited(alert);
  }

  private boolean isAwaited(Alert alert) {
    return switch (test.expect().group()) {
      // Where all shards may grow, any of them may be the first to cross.
      case LINEAR, EXPONENTIAL, OTHER_RAMP ->
          test.capacity() == null
              && alert.finding().cause() != null
              && alert.finding().severity() != Severity.INFO;
      case STEP ->
          alert.kind() == AlertKind.HOT_SHARD
              && hotMoments.hotAt().keySet().stream()
                  .allMatch(
                      shard ->
                          alerts.stream()
                              .anyMatch(
                                  fired ->
                                      fired.kind() == AlertKind.HOT_SHARD
                                          && fired.subject().equals(shard)));
      case KEY, JUMBO -> alert.kind() == test.expect().alert();
      case QUIET -> false;
    };
  }

  private boolean isDecided() {
    return !judging && test.expect().alert() != null;
  }
}
