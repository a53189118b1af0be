package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.Verdict;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The cluster as it might come to be.
 *
 * @param followed by namespace, the collections whose ranges are followed
 * @param writes of all the others, which stay where they are
 * @param bytes likewise
 */
record ImaginedCluster(
    ClusterShape shape, Map<String, Imagined> followed, Rates writes, Rates bytes) {

  ImaginedCluster with(Collection<Imagined> changed) {
    Map<String, Imagined> all = new TreeMap<>(followed);
    changed.forEach(one -> all.put(one.namespace(), one));
    return new ImaginedCluster(shape, all, writes, bytes);
  }

  ImaginedCluster on(List<Shard> shards) {
    return new ImaginedCluster(
        new ClusterShape(
            shards,
            Set.of(),
            false,
            shape.sharded(),
            shape.serverVersion(),
            shape.featureVersion()),
        followed,
        writes,
        bytes);
  }

  /** With the steps of those plans, and the zones that they create. */
  ImaginedCluster after(List<Plan> plans) {
    Map<String, Set<String>> zones = new HashMap<>();
    for (Plan plan : plans) {
      plan.stepsOf(Step.Zone.class)
          .forEach(
              step ->
                  step.shards()
                      .forEach(
                          shard ->
                              zones
                                  .computeIfAbsent(shard, id -> new TreeSet<>())
                                  .add(step.range().zone())));
      plan.stepsOf(Step.Pin.class)
          .forEach(
              pin ->
                  zones
                      .computeIfAbsent(pin.shard(), id -> new TreeSet<>())
                      .add(ZoneRange.PIN_PREFIX + pin.shard()));
    }
    return with(plans.stream()
            .map(plan -> requireNonNull(followed.get(plan.namespace())).after(plan.steps()))
            .toList())
        .on(
            shape.shards().stream()
                .map(
                    shard ->
                        new Shard(
                            shard.id(),
                            Stream.concat(
                                    shard.zones().stream(),
                                    zones.getOrDefault(shard.id(), Set.of()).stream())
                                .distinct()
                                .toList(),
                            shard.draining(),
                            shard.addedAt()))
                .toList());
  }

  /** The writes as the ranges are placed, before the balancer has done anything. */
  Rates unsettledWrites() {
    return followed.values().stream().map(one -> one.space().rates()).reduce(writes, Rates::plus);
  }

  Projection.Spread unsettled(ShardLimits limits) {
    return spreadOf(followed.values().stream().map(Imagined::space).toList(), limits);
  }

  Projection.Spread settled(ShardLimits limits) {
    return spreadOf(followed.values().stream().map(one -> one.settledOn(shape)).toList(), limits);
  }

  private Projection.Spread spreadOf(List<KeySpace> spaces, ShardLimits limits) {
    Rates load = spaces.stream().map(KeySpace::rates).reduce(writes, Rates::plus);
    Rates data = spaces.stream().map(space -> Rates.free(space.bytes())).reduce(bytes, Rates::plus);
    Map<String, Double> writesByShard = new TreeMap<>();
    Map<String, Double> bytesByShard = new TreeMap<>();
    Set<String> hot = new TreeSet<>();
    for (ShardLoad shard : ShardLoad.of(shape, load, limits.sizes())) {
      writesByShard.put(shard.shard(), Math.max(0, shard.rate()));
      bytesByShard.put(shard.shard(), Math.max(0, data.on(shard.shard())));
      if (new HotShardRule(limits).judge(shard, Strictness.TO_FIRE) instanceof Verdict.Holds) {
        hot.add(shard.shard());
      }
    }
    return new Projection.Spread(writesByShard, bytesByShard, hot);
  }
}
