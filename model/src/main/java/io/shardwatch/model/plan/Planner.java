package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.keys.WriteFilters;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes one plan for all of a collection's problems. Alerts and reviews both get theirs here. */
public record Planner(Subject subject, Problems problems, Backdrop backdrop) {

  /** A plan is kept until another would leave the shards this much more even. */
  private static final double CLEARLY_EVENER = 1.1;

  public Plan plan() {
    if (problems.metric() == Metric.READS) {
      return finished(readCure().draft());
    }
    return finished(
        SideEffects.avoided(
            new Ladder(subject, problems, backdrop).mildest(),
            draft -> new SideEffects(backdrop).ofWrites(draft.before(), draft.after()),
            spared -> new Ladder(subject, problems, backdrop.closing(spared)).mildest()));
  }

  private ReadCure readCure() {
    return new ReadCure(subject, backdrop, problems.shards());
  }

  /** In the metric of the problems. */
  private Backdrop heat() {
    return problems.metric() == Metric.WRITES ? backdrop : backdrop.in(problems.metric());
  }

  /** One that only gives the reason why there is none. */
  public Plan none(Cure reason) {
    return finished(Draft.nothing(reason, heat().own()));
  }

  /** A fingerprint of the facts that a plan rests on, apart from the load and the placement. */
  public long premises() {
    CatalogEntry.Layout layout = subject.home().layout();
    return Fingerprints.of(
        Arrays.asList(
                layout == null ? null : layout.uuid(),
                subject.currentKey(),
                subject.storage(),
                subject.shape().shards(),
                subject.shape().featureVersion(),
                subject.uniqueIndexes(),
                subject.details().indexes() == null,
                subject.details().sizes() == null,
                subject.sample() == null || subject.sample().documents().isEmpty(),
                subject.queries().isEmpty(),
                new WriteFilters(subject).areIncomplete(),
                new TreeSet<>(new WriteFilters(subject).carriedFields()),
                subject.candidates(),
                problems.faults().isEmpty())
            + problems.metricMark());
  }

  private Plan finished(Draft draft) {
    List<Risk> risks = new ArrayList<>(draft.risks());
    if (subject.storage().balancing() == Balancing.MIGRATIONS_FORBIDDEN
        && draft.steps().stream().anyMatch(Step::mayMigrate)) {
      risks.add(Risk.MIGRATIONS_FORBIDDEN);
    }
    if (!draft.steps().isEmpty() && !subject.shape().sharded()) {
      risks.add(Risk.NO_CLUSTER_YET);
    } else if (!draft.steps().isEmpty() && !heat().cools(problems.shards(), draft.after())) {
      risks.add(Risk.STAYS_HOT);
    }
    double bytes = draft.bytes().values().stream().mapToDouble(Double::doubleValue).sum();
    Map<String, Double> byteShares = new TreeMap<>();
    if (bytes > 0) {
      subject
          .shape()
          .shards()
          .forEach(
              shard ->
                  byteShares.put(shard.id(), draft.bytes().getOrDefault(shard.id(), 0.0) / bytes));
    }
    boolean ofWrites = problems.metric() == Metric.WRITES;
    Backdrop heat = heat();
    CatalogEntry.Layout layout = subject.home().layout();
    return new Plan(
        subject.namespace(),
        new Plan.Start(
            layout == null ? null : layout.uuid(),
            subject.currentKey(),
            subject.shape().featureVersion()),
        draft.cure(),
        draft.steps(),
        Effect.of(
            backdrop,
            ofWrites ? draft.after() : readCure().writesAfter(draft.steps()),
            byteShares,
            draft.bytesMoved()),
        risks,
        ofWrites
            ? null
            : new Plan.Relief(
                problems.metric(),
                heat.byShard(heat.now()),
                heat.byShard(heat.others().plus(draft.after()))));
  }

  /**
   * Keeps the steps of a plan that nobody has started on, as long as they still do their job. A new
   * sample would otherwise give new bounds each time.
   */
  public Plan keepOrReplace(Plan published) {
    if (problems.metric() == Metric.READS) {
      return cures(published) && readCure().stillServes(published) ? published : plan();
    }
    Rates after =
        cures(published)
            ? new Rehearsal(subject, backdrop).loadAfter(published).orElse(null)
            : null;
    if (after == null || !isSafe(published, after)) {
      Plan fresh = plan();
      return fresh.cure() == Cure.TOO_LITTLE_EVIDENCE && cures(published) ? published : fresh;
    }
    double uneven = backdrop.unevenness(after);
    boolean cools = backdrop.cools(problems.shards(), after);
    boolean staysHot = published.risks().contains(Risk.STAYS_HOT);
    if (cools == staysHot || uneven > Leveller.EVEN_ENOUGH) {
      Plan fresh = plan();
      if (fresh.risks().contains(Risk.STAYS_HOT) != staysHot
          || uneven > CLEARLY_EVENER * backdrop.unevenness(Rates.free(fresh.effect().writes()))) {
        return fresh;
      }
    }
    return published.predicting(backdrop, after);
  }

  private boolean isSafe(Plan published, Rates after) {
    return backdrop.isSafe(backdrop.own(), after)
        && (published.newKey().isPresent()
            || new SideEffects(backdrop).ofWrites(backdrop.own(), after).isEmpty());
  }

  private boolean cures(Plan published) {
    KeyPattern current = subject.currentKey();
    return !published.steps().isEmpty()
        && new Rehearsal(subject, backdrop).findsAsPlanned(published)
        && published.newKey().stream().allMatch(key -> KeyRisks.areCurrent(published, key, subject))
        && published.newKey().stream()
            .allMatch(
                key ->
                    current == null
                        || problems.faults().stream()
                            .allMatch(fault -> fault.mayBeCuredBy(key, current)));
  }
}
