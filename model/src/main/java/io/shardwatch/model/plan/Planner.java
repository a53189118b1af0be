package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.LoadTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.WriteFilters;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes one plan for all of a collection's problems. Alerts, checks and reviews all get theirs
 * here.
 */
public record Planner(CollectionEvidence collection, Problems problems, PlanContext context) {

  public Planner {
    context = context.in(problems.metric());
  }

  /**
   * The mildest cure. Moves that would heat shards in another metric are drafted again without
   * those.
   */
  public Plan plan() {
    Draft draft = mildestWithout(context.closed());
    if (!relievesAShard(draft)
        && !problems.shards().isEmpty()
        && !problems.shards().containsAll(context.closed())
        && relievesAShard(mildestWithout(problems.shards()))) {
      return none(NoRemedy.COOL_OTHERS_FIRST);
    }
    Set<String> closed = new TreeSet<>(heatedBy(draft));
    if (closed.isEmpty()) {
      return finished(draft);
    }
    closed.addAll(context.closed());
    Draft other = mildestWithout(closed);
    return other.cure() == Remedy.MOVE_RANGES && heatedBy(other).isEmpty()
        ? finished(other)
        : none(NoRemedy.HEATS_ANOTHER_METRIC);
  }

  /** A refine has steps even where none of its ranges may move. */
  private boolean relievesAShard(Draft draft) {
    return draft.cure() == Remedy.REFINE
        ? problems.shards().stream()
            .anyMatch(shard -> draft.after().on(shard) < draft.before().on(shard))
        : !draft.steps().isEmpty();
  }

  private Draft mildestWithout(Set<String> targets) {
    return new RemedySelector(collection, problems, context.withClosed(targets)).mildest();
  }

  /** One that only gives the reason why there is none. */
  public Plan none(NoRemedy reason) {
    return finished(Draft.nothing(reason, context.own()));
  }

  /** A fingerprint of the facts that a plan rests on, apart from the load and the placement. */
  long premises() {
    CatalogEntry.Layout layout = collection.routing().layout();
    return Fingerprints.of(
        Arrays.asList(
                layout == null ? null : layout.uuid(),
                collection.currentKey(),
                collection.storage(),
                collection.shape().shards(),
                collection.shape().featureVersion(),
                collection.uniqueIndexes(),
                collection.details().indexes() == null,
                collection.details().sizes() == null,
                collection.sample() == null || collection.sample().documents().isEmpty(),
                collection.queries().isEmpty(),
                new WriteFilters(collection).areIncomplete(),
                new TreeSet<>(new WriteFilters(collection).carriedFields()),
                collection.candidates(),
                problems.faults().isEmpty())
            + (problems.metric() == Metric.WRITES ? "" : problems.metric().name()));
  }

  Set<String> heatedBy(Draft draft) {
    if (draft.cure() != Remedy.MOVE_RANGES && draft.cure() != Remedy.MOVE_COLLECTION) {
      return Set.of();
    }
    Rates before =
        context.metric() == Metric.WRITES ? draft.before() : context.in(Metric.WRITES).own();
    return new SideEffects(context)
        .heatedBy(before, new Rehearsal(collection, context).writesAfter(draft));
  }

  Effect effectOf(Draft draft, Map<String, Double> byteShares, @Nullable Long bytesMoved) {
    Map<Metric, Rates> after =
        new EnumMap<>(Map.of(Metric.WRITES, new Rehearsal(collection, context).writesAfter(draft)));
    after.put(context.metric(), draft.after());
    CollectionDetails.Sizes sizes = collection.details().sizes();
    StoredSample sample = collection.sample();
    double bytesPerDocument =
        sizes == null
                || sample == null
                || draft.steps().stream().noneMatch(Step.MoveRange.class::isInstance)
            ? 0
            : (double) sizes.dataBytes() / Math.max(1, sample.documents().size());
    return Effect.of(context, new LoadTable(after), byteShares, bytesMoved, bytesPerDocument);
  }

  Plan finished(Draft draft) {
    double bytes = Rates.free(draft.bytes()).sum();
    Effect effect =
        effectOf(
            draft,
            bytes > 0 ? context.byShard(Rates.free(draft.bytes()).times(1 / bytes)) : Map.of(),
            draft.bytesMoved());
    return new Plan(
        collection.namespace(),
        Plan.Start.of(collection),
        draft.cure(),
        draft.steps(),
        effect,
        risksOf(draft, effect),
        problems.metric());
  }

  private List<Risk> risksOf(Draft draft, Effect effect) {
    List<Risk> risks = new ArrayList<>(draft.risks());
    if (draft.steps().isEmpty()) {
      return risks;
    }
    if (collection.storage().balancing() == Balancing.MIGRATIONS_FORBIDDEN
        && draft.steps().stream().anyMatch(Step::mayMigrate)) {
      risks.add(Risk.MIGRATIONS_FORBIDDEN);
    }
    if (!collection.shape().sharded()) {
      risks.add(Risk.NO_CLUSTER_YET);
    } else if (!context.cools(problems.shards(), draft.after())
        && !risks.contains(Risk.MOVES_FOLLOW)) {
      risks.add(Risk.STAYS_HOT);
    }
    if (context.closed().stream().anyMatch(effect.in(context.metric())::burdens)) {
      risks.add(Risk.ADDS_TO_A_HOT_SHARD);
    }
    return risks;
  }
}
