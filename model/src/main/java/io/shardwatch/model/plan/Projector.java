package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Sorting;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.plan.Projection.Caveat;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Answers one {@link WhatIf}, from the samples that plans are made from. */
public final class Projector {

  /** Decoding a sample is slow, so only the largest and busiest collections are followed. */
  private static final int MAX_FOLLOWED = 100;

  private static final String NEW_SHARD = "new shard ";

  private final ClusterFacts facts;
  private final RuleSettings settings;
  private final ShardLimits limits;
  private final PlanSet published;
  private final List<Finding> firing;
  private final Map<Caveat, Set<String>> caveats = new EnumMap<>(Caveat.class);

  /** By namespace, the bytes of the collections that are not followed. */
  private final Map<String, Rates> unfollowed = new TreeMap<>();

  public Projector(
      ClusterFacts facts, RuleSettings settings, PlanSet published, List<Finding> firing) {
    this.facts = facts;
    this.settings = settings;
    this.published = published;
    this.firing = firing;
    limits = settings.shards();
  }

  public Projection answer(WhatIf question) {
    if (!facts.shape().sharded() || facts.shape().shards().isEmpty()) {
      throw new BadInputException(
          "a what-if needs a sharded cluster; for a replica set, see 'shardwatch review --shards'");
    }
    ImaginedCluster now = present();
    Change change =
        question instanceof WhatIf.OfTenant asked
            ? ofATenant(asked, now)
            : ofShards(((WhatIf.Shards) question).change(), now);
    boolean planned =
        !change.plans.isEmpty()
            && !(question instanceof WhatIf.Isolated)
            && change.plans.stream()
                .allMatch(plan -> plan.newKey().isEmpty() && !plan.steps().isEmpty());
    Map<Caveat, List<String>> listed = new EnumMap<>(Caveat.class);
    caveats.forEach((caveat, namespaces) -> listed.put(caveat, List.copyOf(namespaces)));
    return new Projection(
        question,
        facts.now(),
        change.named,
        now.unsettled(limits),
        change.then.settled(limits),
        planned ? change.then.after(change.plans).settled(limits) : null,
        change.plans,
        listed);
  }

  private record Change(ImaginedCluster then, List<String> named, List<Plan> plans) {}

  private ImaginedCluster present() {
    Set<String> namespaces = new TreeSet<>(facts.load().namespaces());
    facts.catalog().shardedAt(facts.time()).forEach(layout -> namespaces.add(layout.namespace()));
    namespaces.remove(Limits.OTHER_COLLECTIONS);
    namespaces.forEach(namespace -> unfollowed.put(namespace, bytesOf(namespace)));
    Rates writes = facts.rates().in(Metric.WRITES);
    double allWrites = Math.max(1, writes.sum());
    double allBytes = Math.max(1, unfollowed.values().stream().mapToDouble(Rates::sum).sum());
    Map<String, Imagined> followed = new TreeMap<>();
    int read = 0;
    for (String namespace :
        Sorting.by(
            List.copyOf(namespaces),
            name ->
                -Math.round(
                    1e9 * (writesOf(name).sum() / allWrites + bytesOf(name).sum() / allBytes)))) {
      if (facts.keyOf(namespace) != null) {
        Optional<Imagined> known =
            read++ < MAX_FOLLOWED
                ? Imagined.of(
                    CollectionEvidence.recent(
                        namespace, facts.routingOf(namespace), facts, settings))
                : Optional.empty();
        known.ifPresent(one -> followed.put(namespace, one));
        noteIf(
            known.isEmpty() && (writesOf(namespace).sum() > 0 || bytesOf(namespace).sum() > 0),
            Caveat.NOT_KNOWN,
            namespace);
      }
    }
    for (Imagined one : followed.values()) {
      writes = writes.minus(writesOf(one.namespace()));
      unfollowed.remove(one.namespace());
      noteIf(
          one.weights().load().isEmpty() && writesOf(one.namespace()).sum() > 0,
          Caveat.FEW_WRITES,
          one.namespace());
      noteIf(!one.isBalanced(), Caveat.BALANCER_OFF, one.namespace());
    }
    return new ImaginedCluster(
        facts.shape(),
        followed,
        writes,
        unfollowed.values().stream().reduce(Rates.NONE, Rates::plus));
  }

  private Change ofShards(int change, ImaginedCluster now) {
    List<Shard> shards = new ArrayList<>(now.shape().shards());
    if (change > 0) {
      List<String> added = IntStream.rangeClosed(1, change).mapToObj(i -> NEW_SHARD + i).toList();
      added.forEach(id -> shards.add(new Shard(id, List.of(), false, ClusterTime.BEGINNING)));
      now.followed()
          .values()
          .forEach(one -> noteIf(!one.zones().isEmpty(), Caveat.ZONED, one.namespace()));
      return new Change(now.on(shards), added, List.of());
    }
    Map<String, Double> bytes = now.unsettled(limits).bytes();
    List<String> removed =
        firstOf(now.shape().shardsIn(null), -change, shard -> bytes.getOrDefault(shard, 0.0));
    shards.replaceAll(
        shard ->
            new Shard(
                shard.id(),
                shard.zones(),
                shard.draining() || removed.contains(shard.id()),
                shard.addedAt()));
    ImaginedCluster then = now.on(shards);
    for (String shard : removed) {
      unfollowed.forEach(
          (namespace, held) ->
              noteIf(
                  held.on(shard) > 0 || writesOf(namespace).on(shard) > 0,
                  Caveat.NOT_DRAINED,
                  namespace));
    }
    for (Imagined one : then.followed().values()) {
      noteIf(
          one.settledOn(then.shape()).pieces().stream()
              .anyMatch(piece -> removed.contains(piece.shard())),
          Caveat.NOT_DRAINED,
          one.namespace());
    }
    return new Change(then, removed, List.of());
  }

  private Change ofATenant(WhatIf.OfTenant question, ImaginedCluster now) {
    Source tenant = question.tenant();
    Map<Boolean, List<Imagined>> byField =
        now.followed().values().stream()
            .collect(
                Collectors.partitioningBy(
                    one -> joined(one.key().fields().get(0)).equals(joined(tenant.name()))));
    List<Imagined> own = requireNonNull(byField.get(true));
    if (own.isEmpty()) {
      throw new BadInputException(
          "no collection whose data has been sampled has a shard key that starts with "
              + tenant.name());
    }
    boolean exists =
        own.stream()
            .anyMatch(
                one -> one.loadIn(one.rangeOf(tenant)) + one.bytesIn(one.rangeOf(tenant)) > 0);
    var plans = new TenantPlans(tenant, new Plans(facts, settings), published, firing);
    if (question instanceof WhatIf.Arrives arrives) {
      if (exists) {
        throw new BadInputException(
            "that tenant has writes or data already; ask how it grows instead");
      }
      return arriving(arrives, own, now, plans);
    }
    if (!exists) {
      throw new BadInputException(
          "no sampled write or document is of that tenant, in the collections whose shard key"
              + " starts with "
              + tenant.name()
              + "; check its type, as 7 is not \"7\", or ask about it as a new one");
    }
    if (question instanceof WhatIf.Grows grows) {
      ImaginedCluster then =
          now.with(
              own.stream()
                  .map(one -> one.growing(one.rangeOf(tenant), grows.factor(), grows.factor()))
                  .toList());
      return new Change(
          then,
          List.of(),
          plans.beforeGrowth(
              own, grows.factor(), then.settled(limits).hot(), tooLargeIn(own, then, tenant), now));
    }
    requireNonNull(byField.get(false))
        .forEach(one -> noteIf(true, Caveat.OTHER_KEY, one.namespace()));
    return isolating((WhatIf.Isolated) question, own, now, plans);
  }

  /** It is taken to use the collections as the other tenants do. */
  private Change arriving(
      WhatIf.Arrives arrives, List<Imagined> own, ImaginedCluster now, TenantPlans plans) {
    Source tenant = arrives.tenant();
    ToDoubleFunction<Imagined> writes = sharesOf(own, one -> writesOf(one.namespace()).sum());
    ToDoubleFunction<Imagined> bytes = sharesOf(own, one -> one.bytesIn(KeyRange.ALL));
    ImaginedCluster then =
        now.with(
            own.stream()
                .map(
                    one ->
                        one.receiving(
                            one.rangeOf(tenant),
                            arrives.writes() * writes.applyAsDouble(one),
                            arrives.bytes() * bytes.applyAsDouble(one)))
                .toList());
    own.forEach(
        one ->
            noteIf(
                one.key().size() > 1 && one.key().hashedField() != 1,
                Caveat.UNKNOWN_BOUNDS,
                one.namespace()));
    // Its writes come before its data does, and so before the balancer has any reason to act.
    Set<String> hot = new TreeSet<>(then.unsettled(limits).hot());
    hot.addAll(then.settled(limits).hot());
    List<String> landing =
        own.stream()
            .map(one -> one.placement().shardAt(one.rangeOf(tenant).min()))
            .distinct()
            .sorted()
            .toList();
    hot.removeIf(shard -> !landing.contains(shard) && now.unsettled(limits).hot().contains(shard));
    return new Change(
        then,
        landing,
        plans.beforeArrival(own, !hot.isEmpty(), tooLargeIn(own, then, tenant), now));
  }

  /** It gets the shards that hold most of it, so that the least has to move. */
  private Change isolating(
      WhatIf.Isolated question, List<Imagined> own, ImaginedCluster now, TenantPlans plans) {
    Rates held =
        own.stream()
            .flatMap(
                one ->
                    one.space().pieces().stream()
                        .filter(
                            piece -> one.rangeOf(question.tenant()).contains(piece.range().min())))
            .map(piece -> Rates.free(Map.of(piece.shard(), piece.bytes() + piece.load())))
            .reduce(Rates.NONE, Rates::plus);
    List<String> chosen =
        firstOf(now.shape().shardsIn(null), question.shards(), shard -> -held.on(shard));
    own.forEach(one -> noteIf(!one.zones().isEmpty(), Caveat.ZONED, one.namespace()));
    List<Plan> zoning =
        own.stream()
            .filter(one -> one.zones().isEmpty())
            .map(one -> plans.isolating(one, chosen))
            .toList();
    return new Change(now.after(zoning), chosen, zoning);
  }

  private Set<String> tooLargeIn(List<Imagined> own, ImaginedCluster then, Source tenant) {
    for (Imagined one : own) {
      noteIf(
          requireNonNull(then.followed().get(one.namespace()))
              .weights()
              .oversized()
              .contains(one.rangeOf(tenant).min()),
          Caveat.TOO_LARGE,
          one.namespace());
    }
    return caveats.getOrDefault(Caveat.TOO_LARGE, Set.of());
  }

  private static ToDoubleFunction<Imagined> sharesOf(
      List<Imagined> all, ToDoubleFunction<Imagined> weight) {
    double sum = all.stream().mapToDouble(weight).sum();
    return one -> sum > 0 ? weight.applyAsDouble(one) / sum : 1.0 / all.size();
  }

  private static List<String> firstOf(
      List<String> shards, int count, ToDoubleFunction<String> order) {
    if (count >= shards.size()) {
      throw new BadInputException(
          "the cluster has "
              + Figures.plural(shards.size(), "shard")
              + ", and one must be left for the rest");
    }
    return shards.stream().sorted(Comparator.comparingDouble(order)).limit(count).sorted().toList();
  }

  private String joined(String field) {
    return settings.joinedFields().getOrDefault(field, field);
  }

  private Rates writesOf(String namespace) {
    return facts.ratesOf(Metric.WRITES, namespace);
  }

  private Rates bytesOf(String namespace) {
    CollectionDetails.Sizes sizes =
        requireNonNullElse(facts.catalog().detailsOf(namespace), CollectionDetails.UNKNOWN).sizes();
    var bytes = new Rates.Builder();
    if (sizes != null && sizes.dataBytesByShard() != null) {
      sizes.dataBytesByShard().forEach((shard, held) -> bytes.add(shard, null, (double) held));
    }
    return bytes.build();
  }

  private void noteIf(boolean applies, Caveat caveat, String namespace) {
    if (applies) {
      caveats.computeIfAbsent(caveat, any -> new TreeSet<>()).add(namespace);
    }
  }
}
