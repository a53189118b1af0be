package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.Check;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.EvenCut;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.keys.Zones;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The cures that give a collection another key, and place its ranges under it. */
record KeyCure(CollectionEvidence collection, PlanContext context, Set<String> blamed) {
  /** One document is to blame when it takes this much of its key value's writes. */
  private static final double ONE_DOCUMENT_SHARE = 0.5;

  Draft mend(List<KeyFault> faults, Supplier<KeyChoice> search) {
    if (faults.stream().anyMatch(this::isOneDocument)) {
      return Draft.nothing(NoRemedy.ONE_DOCUMENT, context.own());
    }
    KeyChoice choice = search.get();
    Trial best = choice.best().orElse(null);
    if (best == null) {
      return Draft.nothing(
          choice.trials().isEmpty() ? NoRemedy.TOO_LITTLE_EVIDENCE : NoRemedy.NO_GOOD_KEY,
          context.own());
    }
    if (best.origin() == Trial.Origin.CURRENT) {
      return Draft.nothing(NoRemedy.NONE_NEEDED, context.own());
    }
    KeyPattern key = best.pattern();
    Weights weights =
        Weights.under(best.evidence(), collection, best.prediction().shareOfWrites()).orElse(null);
    if (weights == null) {
      return Draft.nothing(NoRemedy.TOO_LITTLE_EVIDENCE, context.own());
    }
    List<Step> first = new ArrayList<>();
    // A reshard builds the key's index as it copies.
    boolean reshards = collection.currentKey() != null && !collection.isRefinedBy(key);
    if (!reshards && !best.has(Check.Topic.SUPPORTING_INDEX, Check.Result.OK)) {
      first.add(new Step.CreateIndex(key));
    }
    List<Risk> risks = KeyRisks.of(best, collection);
    if (collection.isRefinedBy(key)) {
      first.add(new Step.Refine(key));
      if (!best.evidence().hasKnownBounds()) {
        risks.add(Risk.MOVES_FOLLOW);
        return Draft.nothing(NoRemedy.NONE_NEEDED, context.own())
            .after(Remedy.REFINE, first, risks);
      }
      KeySpace space =
          KeySpace.of(collection.placement(), collection.storage().zones(), weights, List.of());
      return new RangeCure(collection, context)
          .spread(space.dividing(within(faults)), blamed)
          .after(Remedy.REFINE, first, risks);
    }
    Draft afresh = afresh(key, best.prediction().cutFields(), weights);
    return afresh.steps().isEmpty() ? afresh : afresh.after(afresh.cure(), first, risks);
  }

  /**
   * An even spread is what the balancer leaves alone. Only if that heats a shard, or gives a hot
   * one more, is it pinned unevenly. Pins cannot lie within a collection's own zones.
   */
  private Draft afresh(KeyPattern key, int cutFields, Weights weights) {
    List<ZoneRange> zones = Zones.under(key, collection).orElseThrow();
    var balancer = Balancer.of(collection);
    BiFunction<List<Weighted>, Rates, KeySpace> cut =
        (sample, others) ->
            KeySpace.of(
                EvenCut.of(
                    sample.stream()
                        .map(
                            point ->
                                new Weighted(point.position().prefix(cutFields), point.weight()))
                        .toList(),
                    zones,
                    collection.shape(),
                    others.total()),
                zones,
                weights,
                List.of());
    KeySpace space = cut.apply(weights.load(), Rates.NONE);
    if (weights.bytes() != null && balancer.findsADifferenceOf(Balancer.AIM, space)) {
      space =
          new Leveller(balancer, context, Rates.NONE, false)
              .level(cut.apply(weights.bytes(), Rates.NONE), Set.of(), piece -> true);
    }
    Rates before = loadBefore(space.rates().sum());
    PlanContext firm = context.afterFirmPlans();
    Predicate<Rates> harmless =
        after ->
            firm.isSafe(before, after) && (!zones.isEmpty() || firm.sparesTheClosed(before, after));
    if (harmless.test(space.rates())) {
      return placing(key, zones, before, space, false);
    }
    // A shard that already carries as much as the whole cluster gets no range.
    var taken = new Rates.Builder().add(firm.worstCase().others(), 1);
    context.closed().stream()
        .filter(shard -> !blamed.contains(shard))
        .forEach(shard -> taken.add(shard, null, context.now().sum() + before.sum()));
    KeySpace uneven = cut.apply(weights.load(), taken.build());
    return zones.isEmpty() && harmless.test(uneven.rates())
        ? placing(key, zones, before, uneven, !collection.storage().balancing().isOff())
        : Draft.nothing(NoRemedy.NO_ROOM, context.own());
  }

  private Draft placing(
      KeyPattern key, List<ZoneRange> zones, Rates before, KeySpace space, boolean pinned) {
    List<PlacedRange> ranges = space.placement().ranges();
    CollectionDetails.Sizes sizes = collection.details().sizes();
    List<Step> steps = new ArrayList<>();
    List<Risk> risks = new ArrayList<>();
    Long bytesMoved;
    if (collection.currentKey() == null) {
      String holder = collection.placement().shardAt(KeyValue.LOWEST);
      steps.add(new Step.ShardCollection(key));
      risks.add(Risk.MOVES_ADD_LOAD);
      ranges.forEach(
          placed -> steps.add(new Step.MoveRange(placed.range(), holder, placed.shard())));
      bytesMoved =
          space.isSized()
              ? Long.valueOf(
                  Math.round(space.sum(piece -> !piece.shard().equals(holder), Piece::bytes)))
              : null;
    } else {
      steps.add(new Step.Reshard(key, zones, ranges));
      risks.add(Risk.COPIES_THE_COLLECTION);
      bytesMoved = sizes == null ? null : Long.valueOf(sizes.dataBytes());
    }
    if (pinned) {
      ranges.forEach(placed -> steps.add(new Step.Pin(placed.range(), placed.shard())));
      risks.add(Risk.PINNED);
    }
    if (collection.storage().balancing().isOff()) {
      risks.add(Risk.BALANCER_OFF);
    }
    return new Draft(
        collection.currentKey() == null ? Remedy.SHARD : Remedy.RESHARD,
        steps,
        before,
        space.rates(),
        space.isSized() ? space.bytes() : Map.of(),
        bytesMoved,
        risks);
  }

  /** Where the writes go today, at the rate that the evidence has. */
  private Rates loadBefore(double rate) {
    double counted = context.own().sum();
    return counted <= 0 ? Rates.NONE : context.own().times(rate / counted);
  }

  /** The pieces of the values at fault; all, if the fault is not with certain values. */
  private Predicate<Piece> within(List<KeyFault> faults) {
    KeyPattern current = requireNonNull(collection.currentKey());
    Set<KeyValue> values = new TreeSet<>();
    for (KeyFault fault : faults) {
      if (!(fault instanceof KeyFault.Indivisible indivisible)) {
        return piece -> true;
      }
      values.add(indivisible.position());
    }
    values.addAll(collection.oversizedUnder(current));
    if (!values.isEmpty()) {
      // An alert names only the heaviest value, and the next would soon take its place.
      List<Point> sample =
          KeyEvidence.of(current, collection.tracked()).map(KeyEvidence::sample).orElse(List.of());
      double heavy = collection.maxShare() * Point.sum(sample);
      Point.byPosition(sample).stream()
          .filter(writes -> Point.sum(writes) >= heavy)
          .forEach(writes -> values.add(writes.get(0).position()));
    }
    return piece -> values.isEmpty() || values.contains(piece.range().min().prefix(current.size()));
  }

  private boolean isOneDocument(KeyFault fault) {
    KeyPattern current = collection.currentKey();
    if (current == null || !(fault instanceof KeyFault.Indivisible indivisible)) {
      return false;
    }
    List<Point> writes =
        KeyEvidence.of(current, collection.tracked()).stream()
            .flatMap(evidence -> evidence.sample().stream())
            .filter(point -> point.position().equals(indivisible.position()))
            .toList();
    Map<KeyValue, Double> byDocument =
        writes.stream()
            .collect(
                Collectors.groupingBy(
                    point -> point.row().id(), Collectors.summingDouble(Point::writes)));
    return current.fields().contains("_id")
        || (writes.size() > 2
            && Collections.max(byDocument.values()) >= ONE_DOCUMENT_SHARE * Point.sum(writes));
  }
}
