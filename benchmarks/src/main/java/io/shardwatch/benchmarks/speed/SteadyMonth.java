package io.shardwatch.benchmarks.speed;

import io.shardwatch.model.Slices;
import io.shardwatch.model.engine.ArchivingJudge;
import io.shardwatch.model.engine.Silence;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import io.shardwatch.store.StoredFormats;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Whether the fold's and the judge's state levels off, over a month of steady load in event time.
 */
final class SteadyMonth {
  private static final long DAY = Duration.ofDays(1).toSeconds();
  private static final String SCENARIO =
      """
      shards: 4
      duration: 45d
      collections:
        - {name: shop.orders, key: '{k: 1}', writes: [{rate: 1.5, fields: {k: between 0 99999}}]}
      """;

  /** The longest history but one is of 31 days. That of 120 days adds a few bytes an hour. */
  private static final int EARLIER_DAY = 32;

  private static final int LATER_DAY = 40;

  private final Shelves heap = Shelves.onHeap();
  private final Map<String, Shelf<?>> opened = new TreeMap<>();

  private SteadyMonth() {}

  static List<Figure> measure() {
    return new SteadyMonth().play();
  }

  private List<Figure> play() {
    var simulation = new Simulation(Scenario.parse(SCENARIO), Bench.START, 1);
    Shelves shelves =
        new Shelves() {
          @Override
          public <V> Shelf<V> open(String name, Class<V> type) {
            Shelf<V> shelf = heap.open(name, type);
            opened.put(name, shelf);
            return shelf;
          }
        };
    var judge =
        new ArchivingJudge(
            RuleSettings.DEFAULT,
            simulation.catalog(),
            Scope.ALL,
            Silence.MAY_BE_A_GAP,
            shelves,
            alert -> {});
    var fold = new Fold("month", simulation.catalog(), Scope.ALL, shelves, judge::accept);
    List<Rounds> state = new ArrayList<>();
    List<Rounds> live = new ArrayList<>();
    for (long second = 0; second <= LATER_DAY * DAY; second++) {
      long now = Bench.START + second;
      simulation.writesAt(now).forEach(write -> fold.accept(write, now));
      if (second % Slices.SECONDS == 0) {
        fold.drain();
        fold.save();
        judge.advance(now);
      }
      if (second == EARLIER_DAY * DAY || second == LATER_DAY * DAY) {
        state.add(Rounds.once(storedKilobytes()));
        System.gc();
        live.add(
            Rounds.once(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024.0));
      }
    }
    return List.of(
        Figure.ratio(
                "Steady load, day 40 against day 32: stored state",
                state.get(1),
                state.get(0),
                " kB")
            .atMost(1.05),
        Figure.ratio("The same: live heap, with that state on it", live.get(1), live.get(0), " kB")
            .atMost(1.05));
  }

  /** As the stores, and their compacted changelogs, would hold it. */
  private double storedKilobytes() {
    long bytes = 0;
    for (Map.Entry<String, Shelf<?>> shelf : opened.entrySet()) {
      for (Object value : shelf.getValue().values("")) {
        bytes += StoredFormats.ofShelf(shelf.getKey()).write(value).length;
      }
    }
    return bytes / 1024.0;
  }
}
