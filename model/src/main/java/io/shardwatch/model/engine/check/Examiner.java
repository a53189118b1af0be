package io.shardwatch.model.engine.check;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.engine.FeedExcerpt;
import io.shardwatch.model.engine.ShortWatch;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.StoredInserts;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.plan.Plans;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.summary.fold.ShardCounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Judges one look by the monitor's own rules, and plans for all that it finds together. */
public final class Examiner {
  private final Inspection inspection;
  private final RuleSettings settings;
  private final Status status;
  private final ShortWatch watch;
  private final ClusterFacts facts;
  private final Map<BlindSpot, List<String>> blind = new EnumMap<>(BlindSpot.class);

  private Examiner(Inspection inspection, RuleSettings settings) {
    this.inspection = inspection;
    this.settings = settings;
    watch =
        new ShortWatch(inspection.catalog(), inspection.scope(), settings, inspection.excerpt());
    status = watch.view().status();
    facts = watch.view().facts();
  }

  public static Checkup examine(Inspection inspection, RuleSettings settings) {
    return new Examiner(inspection, settings).examine();
  }

  private Checkup examine() {
    noteWhatTheStreamHides();
    Map<AlertKey, Finding> findings = new LinkedHashMap<>();
    Consumer<Finding> add =
        finding ->
            findings.merge(
                finding.key(),
                finding,
                // The writes say more than the stored documents, but neither excuses the other.
                (live, stored) ->
                    new Finding(
                        Collections.max(List.of(live.severity(), stored.severity())),
                        live.symptom(),
                        live.cause()));
    watch.findings().forEach(add);
    List<CollectionEvidence> subjects = new ArrayList<>();
    List<Checkup.Seen> seen = new ArrayList<>();
    for (String namespace : inspection.namespaces()) {
      if (inspection.catalog().detailsOf(namespace) == null) {
        note(BlindSpot.OUT_OF_TIME, namespace);
        continue;
      }
      CollectionEvidence collection =
          CollectionEvidence.recent(namespace, facts.routingOf(namespace), facts, settings);
      if (collection.currentKey() != null) {
        CollectionEvidence stored =
            new StoredInserts(facts.ratesOf(Metric.WRITES, namespace).sum(), null)
                .instead(collection);
        noteWhatTheSampleHides(stored);
        new StoredRules(stored).findings().forEach(add);
      }
      subjects.add(collection);
      seen.add(seen(collection));
    }
    List<Alert> alerts = planned(findings.values());
    Map<String, Advice> plans = new TreeMap<>();
    Set<String> badKeys = new HashSet<>();
    for (Alert alert : alerts) {
      Optional.ofNullable(alert.advice())
          .filter(advice -> advice.plan().metric() == Metric.WRITES)
          .ifPresent(advice -> plans.put(alert.finding().namespace(), advice));
      if (alert.finding().symptom() instanceof Symptom.OfKey key
          && key.kind() != AlertKind.HOT_KEY) {
        badKeys.add(key.namespace());
      }
    }
    List<Imbalance> imbalances =
        new BalanceRules(subjects, badKeys, inspection.balancer()).findings();
    for (Imbalance imbalance : imbalances) {
      if (imbalance instanceof Imbalance.Unsharded large) {
        plans.computeIfAbsent(
            large.namespace(),
            namespace -> Reviewer.review(watch.reviewInputOf(namespace)).advice());
      }
    }
    return new Checkup(
        facts.shape(), inspection.excerpt(), status, alerts, imbalances, plans, seen, blind);
  }

  /** Each finding that is not muted is an alert, the most severe first. */
  private List<Alert> planned(Collection<Finding> all) {
    List<Finding> findings =
        all.stream().filter(finding -> !settings.mutes(finding, facts.now())).toList();
    PlanSet plans = new Plans(facts, settings).planAll(findings);
    List<Alert> fired =
        findings.stream()
            .map(
                finding ->
                    Alert.bare(Alert.Change.FIRED, facts.now(), facts.now(), finding)
                        .with(plans.adviceOn(finding), null))
            .toList();
    return Incidents.group(Map.of(), fired).changes().stream()
        .sorted(Alert.MOST_SEVERE_FIRST)
        .toList();
  }

  private Checkup.Seen seen(CollectionEvidence collection) {
    KeyPattern key = collection.currentKey();
    CollectionDetails.Sizes sizes = collection.details().sizes();
    Optional<StoredSample> sample = Optional.ofNullable(collection.sample());
    return new Checkup.Seen(
        collection.namespace(),
        key,
        sizes == null ? null : Long.valueOf(sizes.dataBytes()),
        sample.map(taken -> taken.documents().size()).orElse(0),
        sample.map(StoredSample::probes).map(probes -> probes.values().size()).orElse(0),
        key == null ? null : collection.valuesUnder(key).orElse(null),
        status.writes().getOrDefault(collection.namespace(), ShardCounts.NONE).routed());
  }

  private void noteWhatTheStreamHides() {
    FeedExcerpt excerpt = inspection.excerpt();
    if (!facts.shape().sharded()) {
      blind.put(BlindSpot.NO_SHARDS, List.of());
    } else if (inspection.balancer() == null) {
      blind.put(BlindSpot.BALANCER_LOG, List.of());
    }
    if (excerpt.seconds() == 0) {
      blind.put(BlindSpot.STREAM_STALLED, List.of());
    } else if (excerpt.understated()) {
      blind.put(BlindSpot.STREAM_TOO_BUSY, List.of());
    } else if (status.state() == Status.State.WRITES_MISSING) {
      blind.put(BlindSpot.WRITES_MISSING, List.of());
    } else if (status.state() == Status.State.TOO_FEW_WRITES && facts.shape().sharded()) {
      blind.put(BlindSpot.TOO_FEW_WRITES, List.of());
    }
  }

  private void noteWhatTheSampleHides(CollectionEvidence stored) {
    String namespace = stored.namespace();
    StoredSample sample = stored.sample();
    Traffic.Export export = stored.traffic().export();
    if (stored.details().sizes() == null) {
      note(BlindSpot.NO_SIZES, namespace);
    } else if (sample == null) {
      note(BlindSpot.NO_SAMPLE, namespace);
    } else if (sample.documents().size() < stored.limits().minWrites()) {
      note(BlindSpot.TOO_FEW_DOCUMENTS, namespace);
    } else if (export != null && export.isUnordered() && !showedADirection(namespace)) {
      note(BlindSpot.NO_INSERT_ORDER, namespace);
    }
  }

  private boolean showedADirection(String namespace) {
    return status.keys().stream()
        .anyMatch(
            key ->
                key.namespace().equals(namespace)
                    && key.judged()
                    && key.direction() != Direction.UNKNOWN);
  }

  private void note(BlindSpot reason, String namespace) {
    blind.computeIfAbsent(reason, key -> new ArrayList<>()).add(namespace);
  }
}
