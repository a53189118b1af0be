package io.shardwatch.simulation;

import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * What the poller would find of a scenario's reads. Its draws are apart from those of the writes.
 */
final class SimulatedPolls {
  private record Source(String namespace, String shard, Curve millis, Intensity intensity) {}

  private final long start;
  private final List<Source> sources = new ArrayList<>();

  SimulatedPolls(Scenario scenario, long start, long seed) {
    this.start = start;
    var random = new SplittableRandom(~seed);
    for (Scenario.Collection collection : scenario.collections()) {
      for (Scenario.Flow flow : collection.reads()) {
        long sharedSeed = random.nextLong();
        List<Integer> on = flow.onShards();
        for (int shard = 0; shard < scenario.shards(); shard++) {
          if (on.isEmpty() || on.contains(-1) || on.contains(shard)) {
            var intensity =
                new Intensity(
                    flow, flow.perShard() ? scenario.shards() : 1, sharedSeed, random.split());
            sources.add(
                new Source(collection.name(), Scenario.shardName(shard), flow.millis(), intensity));
          }
        }
      }
    }
  }

  Optional<LoadPoll> at(long slice) {
    if (sources.isEmpty()) {
      return Optional.empty();
    }
    long elapsed = Math.max(0, slice - Slices.SECONDS - start);
    Map<String, Map<String, Work>> work = new TreeMap<>();
    for (Source source : sources) {
      int reads = source.intensity.next(elapsed, Slices.SECONDS);
      if (reads > 0) {
        work.computeIfAbsent(source.namespace, any -> new TreeMap<>())
            .merge(
                source.shard,
                new Work(reads, Math.round(1000 * source.millis.at(elapsed) * reads), 0, 0),
                Work::plus);
      }
    }
    return Optional.of(new LoadPoll(slice, 1000L * Slices.SECONDS, work, List.of(), List.of(), 0));
  }
}
