package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.rules.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The plans that a what-if about one tenant calls for. None of them is published or followed. */
record TenantPlans(Source tenant, Plans plans, PlanSet published, List<Finding> firing) {

  /** Each takes a search for a key, or a page of its own. */
  private static final int MAX_PLANS = 10;

  /**
   * A refine wherever the tenant is one value, and otherwise moves within its busiest collection.
   *
   * @param hot the shards that would be
   * @param tooLarge the collections in which its value could no longer move
   */
  List<Plan> beforeGrowth(
      List<Imagined> own,
      double factor,
      Set<String> hot,
      Set<String> tooLarge,
      ImaginedCluster now) {
    Imagined busiest =
        Collections.max(own, Comparator.comparingDouble(one -> one.loadIn(one.rangeOf(tenant))));
    List<Plan> all =
        new ArrayList<>(refines(own.stream().filter(one -> tooLarge.contains(one.namespace()))));
    if (hot.isEmpty() || tooLarge.contains(busiest.namespace())) {
      return all;
    }
    // The moves are made now, with today's data and for tomorrow's writes.
    ImaginedCluster busier =
        now.with(own.stream().map(one -> one.growing(one.rangeOf(tenant), factor, 1)).toList());
    KeySpace space = requireNonNull(busier.followed().get(busiest.namespace())).space();
    PlanContext context =
        contextOf(busiest).withWrites(busier.unsettledWrites(), space.rates()).withClosed(hot);
    Draft moves = new RangeCure(busiest.collection(), context).level(space, hot);
    all.addAll(
        busiest.key().size() == 1 && (moves.steps().isEmpty() || !context.cools(hot, moves.after()))
            ? refines(Stream.of(busiest))
            : List.of(
                new Planner(busiest.collection(), problems(hot, List.of()), context)
                    .finished(moves)));
    return all;
  }

  /**
   * A refine wherever the tenant would be one value that is too large or too busy, and else a split
   * of its empty range.
   */
  List<Plan> beforeArrival(
      List<Imagined> own, boolean heats, Set<String> tooLarge, ImaginedCluster now) {
    Predicate<Imagined> indivisible =
        one -> one.key().size() == 1 && (heats || tooLarge.contains(one.namespace()));
    Rates writes = now.unsettledWrites();
    List<Plan> all = new ArrayList<>(refines(own.stream().filter(indivisible)));
    for (Imagined one :
        own.stream().filter(indivisible.negate()).limit(heats ? MAX_PLANS : 0).toList()) {
      KeyRange range = one.rangeOf(tenant);
      List<String> coolestFirst =
          now.shape().shardsIn(new ZoneMap(one.zones()).zoneAt(range.min())).stream()
              .sorted(Comparator.comparingDouble(writes::on))
              .toList();
      List<Step> steps = coolestFirst.isEmpty() ? List.of() : one.dealing(range, coolestFirst);
      if (steps.stream().anyMatch(step -> ((Step.MoveRange) step).changesShard())) {
        all.add(planOf(one, Remedy.PRE_SPLIT, steps, List.of()));
      }
    }
    return all;
  }

  /**
   * The rest of the collection needs a zone too, or the balancer would fill the tenant's shards
   * with it.
   */
  Plan isolating(Imagined one, List<String> shards) {
    KeyRange range = one.rangeOf(tenant);
    String zone = "tenant-" + tenant.id().substring(0, 8);
    List<String> others =
        one.collection().shape().shardsIn(null).stream()
            .filter(shard -> !shards.contains(shard))
            .toList();
    return planOf(
        one,
        Remedy.ISOLATE,
        List.of(
            new Step.Zone(new ZoneRange(zone, range), shards),
            new Step.Zone(
                new ZoneRange("not-" + zone, new KeyRange(KeyValue.LOWEST, range.min())), others),
            new Step.Zone(
                new ZoneRange("not-" + zone, new KeyRange(range.max(), KeyRange.ALL.max())),
                others)),
        List.of(Risk.MOVED_BY_THE_BALANCER));
  }

  private List<Plan> refines(Stream<Imagined> collections) {
    return collections
        .limit(MAX_PLANS)
        .map(
            one ->
                new Planner(
                        one.collection(),
                        problems(
                            Set.of(), List.of(new KeyFault.Indivisible(one.rangeOf(tenant).min()))),
                        contextOf(one))
                    .plan())
        .toList();
  }

  /** Its effect is the what-if's own answer, so it predicts none. */
  private static Plan planOf(Imagined one, Remedy cure, List<Step> steps, List<Risk> risks) {
    return new Plan(
        one.namespace(),
        Plan.Start.of(one.collection()),
        cure,
        steps,
        Effect.NONE,
        risks,
        Metric.WRITES);
  }

  private PlanContext contextOf(Imagined one) {
    return plans.contextOf(one.namespace(), published, firing);
  }

  private static Problems problems(Set<String> shards, List<KeyFault> faults) {
    return new Problems(shards, true, faults, false, null, Metric.WRITES);
  }
}
