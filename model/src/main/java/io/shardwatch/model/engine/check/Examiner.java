package io.shardwatch.model.engine.check;

import io.shardwatch.model.alert.Advice;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.engine.Heard;
import io.shardwatch.model.engine.ShortWatch;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.state.Shelves;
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
  private final Look look;
  private final RuleSettings settings;
  private final Status status;
  private final StoredSituation situation;
  private final Map<Blind, List<String>> blind = new EnumMap<>(Blind.class);

  private Examiner(Look look, RuleSettings settings) {
    this.look = look;
    this.settings = settings;
    var watch = ShortWatch.alerting(look.catalog(), look.scope(), settings, look.heard());
    status = watch.status();
    situation = new StoredSituation(watch.situation());
  }

  public static Checkup examine(Look look, RuleSettings settings) {
    return new Examiner(look, settings).examine();
  }

  private Checkup examine() {
    noteWhatTheStreamHides();
    Map<List<Object>, Finding> findings = new LinkedHashMap<>();
    Consumer<Finding> add =
        finding ->
            findings.merge(
                List.of(finding.kind(), finding.subject()),
                finding,
                // The writes say more than the stored documents, but neither excuses the other.
                (live, stored) ->
                    new Finding(
                        Collections.max(List.of(live.severity(), stored.severity())),
                        live.symptom(),
                        live.cause()));
    status.firing().stream().map(Alert::finding).forEach(add);
    List<Subject> subjects = new ArrayList<>();
    List<Checkup.Seen> seen = new ArrayList<>();
    for (String namespace : look.namespaces()) {
      if (look.catalog().detailsOf(namespace) == null) {
        note(Blind.OUT_OF_TIME, namespace);
        continue;
      }
      Subject subject = situation.live().subjectOf(namespace);
      if (subject.currentKey() != null) {
        Subject stored = situation.storedInserts(namespace).instead(subject);
        noteWhatTheSampleHides(stored);
        new StoredRules(stored).findings().forEach(add);
      }
      subjects.add(subject);
      seen.add(seen(subject));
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
    List<Imbalance> imbalances = new BalanceRules(subjects, badKeys, look.balancer()).findings();
    for (Imbalance imbalance : imbalances) {
      if (imbalance instanceof Imbalance.Unsharded large) {
        plans.computeIfAbsent(
            large.namespace(), namespace -> Reviewer.review(look.briefOn(namespace)).advice());
      }
    }
    return new Checkup(
        situation.shape(), look.heard(), status, alerts, imbalances, plans, seen, blind);
  }

  /** Each finding is taken to have held long enough. Plans are made a few at a time. */
  private List<Alert> planned(Collection<Finding> findings) {
    var incidents = new Incidents(Shelves.onHeap(), settings.with(Debounce.DEFAULT));
    for (Finding finding : findings) {
      incidents.holds(finding, situation.now() - Debounce.DEFAULT.holdSeconds());
      incidents.holds(finding, situation.now());
    }
    boolean changed = true;
    while (changed) {
      changed = !incidents.close(situation).isEmpty();
    }
    return incidents.firing();
  }

  private Checkup.Seen seen(Subject subject) {
    KeyPattern key = subject.currentKey();
    CollectionDetails.Sizes sizes = subject.details().sizes();
    Optional<StoredSample> sample = Optional.ofNullable(subject.sample());
    return new Checkup.Seen(
        subject.namespace(),
        key,
        sizes == null ? null : Long.valueOf(sizes.dataBytes()),
        sample.map(taken -> taken.documents().size()).orElse(0),
        sample.map(StoredSample::probes).map(probes -> probes.values().size()).orElse(0),
        key == null ? null : subject.valuesUnder(key).orElse(null),
        status.writes().getOrDefault(subject.namespace(), ShardCounts.NONE).routed());
  }

  private void noteWhatTheStreamHides() {
    Heard heard = look.heard();
    if (!situation.shape().sharded()) {
      blind.put(Blind.NO_SHARDS, List.of());
    } else if (look.balancer() == null) {
      blind.put(Blind.BALANCER_LOG, List.of());
    }
    if (heard.seconds() == 0) {
      blind.put(Blind.STREAM_STALLED, List.of());
    } else if (heard.understated()) {
      blind.put(Blind.STREAM_TOO_BUSY, List.of());
    } else if (status.state() == Status.State.WRITES_MISSING) {
      blind.put(Blind.WRITES_MISSING, List.of());
    } else if (status.state() == Status.State.TOO_FEW_WRITES && situation.shape().sharded()) {
      blind.put(Blind.TOO_FEW_WRITES, List.of());
    }
  }

  private void noteWhatTheSampleHides(Subject stored) {
    String namespace = stored.namespace();
    StoredSample sample = stored.sample();
    Traffic.Export export = stored.traffic().export();
    if (stored.details().sizes() == null) {
      note(Blind.NO_SIZES, namespace);
    } else if (sample == null) {
      note(Blind.NO_SAMPLE, namespace);
    } else if (sample.documents().size() < stored.limits().minWrites()) {
      note(Blind.TOO_FEW_DOCUMENTS, namespace);
    } else if (export != null && export.isUnordered() && !showedADirection(namespace)) {
      note(Blind.NO_INSERT_ORDER, namespace);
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

  private void note(Blind reason, String namespace) {
    blind.computeIfAbsent(reason, key -> new ArrayList<>()).add(namespace);
  }
}
