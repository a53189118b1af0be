package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.window.Windows;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.Mute;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Holds summaries until their slice is complete, then judges the slices in order. What it decides
 * depends only on the summaries, not on how they were split or when they came.
 */
public final class Judge {

  private final RuleSettings settings;
  private final Silence silence;
  private final Consumer<Alert> output;
  private final Shelf<Summary.Writes> pending;
  private final Shelf<Summary.Candidate> pendingCandidates;
  private final JudgeView view;
  private final JudgeStore store;
  private final Windows windows;
  private final KeyObserver keys;
  private final ShardObserver shards;

  public Judge(
      RuleSettings settings,
      Catalog catalog,
      Scope scope,
      Shelves shelves,
      Consumer<Alert> output) {
    this(settings, catalog, scope, Silence.MAY_BE_A_GAP, shelves, output);
  }

  public Judge(
      RuleSettings settings,
      Catalog catalog,
      Scope scope,
      Silence silence,
      Shelves shelves,
      Consumer<Alert> output) {
    this.settings = settings;
    this.silence = silence;
    this.output = output;
    pending = shelves.open("pending", Summary.Writes.class);
    pendingCandidates = shelves.open("pending-candidate", Summary.Candidate.class);
    view = new JudgeView(settings, catalog, scope, shelves);
    store = view.store;
    windows = view.windows;
    keys = new KeyObserver(settings, windows, shelves);
    shards = new ShardObserver(settings, view);
  }

  public void accept(Summary summary) {
    if (summary instanceof Summary.Writes writes) {
      accept(tracks(writes.namespace()) ? writes : writes.countsAs(Limits.OTHER_COLLECTIONS));
    } else if (summary instanceof Summary.Candidate candidate && tracks(candidate.namespace())) {
      accept(candidate);
    } else if (summary instanceof Summary.Mark mark) {
      windows.totals().add(mark.skipped());
      view.gaps.accept(mark);
      windows.load().addUnreadable(mark.frontier(), mark.skipped().rejected());
    } else if (summary instanceof Summary.Dropped dropped) {
      windows.totals().add(dropped);
    } else if (summary instanceof Summary.Gap gap) {
      view.gaps.accept(gap);
    } else if (summary instanceof Summary.Muting order) {
      view.mutes.accept(Mute.of(order), time());
    } else if (summary instanceof Summary.Abandon order) {
      store.save(store.state().abandoning(order.namespace(), order.plan(), time()), List.of());
    }
  }

  private void accept(Summary.Writes writes) {
    boolean late = writes.slice() < time() && writes.counts().routed() > 0;
    windows.totals().add(writes, late);
    if (late) {
      windows.load().addLate(time(), writes);
    }
    if (writes.slice() <= time()) {
      // No verdict is reopened, but the windows that still reach back that far gain the writes.
      // The next slice goes straight to the windows too, which saves a write to the store.
      windows.add(writes);
    } else {
      pending.merge(Slices.key(writes.slice()) + writes.namespace(), writes, Summary.Writes::plus);
    }
  }

  private void accept(Summary.Candidate candidate) {
    if (candidate.slice() <= time()) {
      windows.keys().add(candidate);
    } else {
      pendingCandidates.merge(
          Slices.key(candidate.slice())
              + candidate.namespace()
              + '\0'
              + candidate.sketch().pattern(),
          candidate,
          (a, b) -> new Summary.Candidate(a.slice(), a.namespace(), a.sketch().plus(b.sketch())));
    }
  }

  /** False for a collection beyond the limit, whose writes count only for their shards. */
  public boolean tracks(String namespace) {
    return windows.totals().hasRoomFor(namespace);
  }

  /** Judges the next slice if it ends by the given second, and says whether it did. */
  public boolean advance(long completeUntil) {
    return advance(completeUntil, (facts, ended) -> {});
  }

  /**
   * @param listener is shown the slice and the incidents that ended in it, after its alerts have
   *     been sent
   */
  boolean advance(long completeUntil, BiConsumer<ClusterFacts, List<Incident>> listener) {
    if (time() == 0 && completeUntil > 0) {
      store.setClock(firstPendingOr(completeUntil), firstPendingOr(completeUntil));
    }
    JudgeStore.Clock clock = store.clock();
    long resume =
        clock.next() + Slices.SECONDS > completeUntil
            ? Long.MAX_VALUE
            : resumeAt(clock, completeUntil);
    if (resume > completeUntil) {
      return false;
    }
    if (resume > clock.next()) {
      skipTo(resume);
      return true;
    }
    JudgeState before = store.state();
    // With nothing in any window, empty slices change nothing and can be skipped.
    long slice =
        before.isEmpty() && windows.isEmpty()
            ? Math.max(
                clock.next(),
                firstPendingOr(
                    Math.min(
                        completeUntil - Slices.SECONDS,
                        windows.polls().firstBusyFrom(clock.next()))))
            : clock.next();
    admit(Slices.key(slice));
    store.setClock(clock.start(), slice + Slices.SECONDS);
    windows.load().slideTo(time());
    ClusterFacts facts = view.facts();
    JudgeState.Judged judged =
        before.after(observe(facts, before), facts, settings.withMutes(view.mutes()));
    store.save(judged.state(), judged.ended());
    judged.changes().forEach(output);
    listener.accept(facts, judged.ended());
    return true;
  }

  /** Ends a finite input: judges what is complete, and profiles the keys up to the last event. */
  public void finish(long completeUntil) {
    advanceFully(completeUntil);
    admit("");
    ClusterFacts last = view.facts();
    long end = completeUntil + Slices.SECONDS;
    keys.observe(
        new ClusterFacts(last.catalog(), last.scope(), windows, end, end - last.watchedSeconds()),
        AlertSet.NONE,
        false);
  }

  /** Takes in a whole stretch, and judges none of it. */
  void admitAll(List<Summary> summaries, long from, long until) {
    summaries.forEach(this::accept);
    admit("");
    store.setClock(from, until);
  }

  public void advanceFully(long completeUntil) {
    boolean advanced = true;
    while (advanced) {
      advanced = advance(completeUntil);
    }
  }

  /** The end of the last slice judged, or 0 before the first. */
  public long time() {
    return store.time();
  }

  public JudgeView view() {
    return view;
  }

  public Status status() {
    return view.status();
  }

  /** Removes what is left of the collections that were dropped before a time, and names them. */
  public List<String> forgetDroppedBefore(ClusterTime cutoff) {
    List<String> forgotten = windows.totals().forgetGoneBefore(cutoff);
    forgotten.forEach(keys::forget);
    forgotten.forEach(view.sources::forget);
    return forgotten;
  }

  private List<Observation> observe(ClusterFacts facts, JudgeState before) {

    List<Observation> observed = new ArrayList<>();
    if (facts.now() % settings.keys().stepSeconds() == 0) {
      observed.addAll(keys.observe(facts, before.alerts(), true));
    }
    if (facts.watchedSeconds() >= settings.shards().windowSeconds()) {
      observed.addAll(shards.observe(facts, before.alerts()));
    }
    return observed;
  }

  private long resumeAt(JudgeStore.Clock clock, long completeUntil) {
    return view.gaps.resumeAt(
        clock.next(),
        completeUntil,
        silence,
        () -> firstPendingOr(completeUntil),
        () -> windows.load().endingAt(clock.next(), clock.start()).rate());
  }

  /** The time in a gap is not judged, and the windows start empty after it. */
  private void skipTo(long resume) {
    for (Shelf<?> waiting : List.of(pending, pendingCandidates)) {
      waiting.keys("").stream()
          .takeWhile(key -> key.compareTo(Slices.key(resume)) < 0)
          .forEach(waiting::delete);
    }
    windows.clear();
    store.save(store.state().afterAGap(), List.of());
    shards.bridge(time(), resume);
    store.setClock(resume, resume);
  }

  private void admit(String keyPrefix) {
    for (String key : pending.keys(keyPrefix)) {
      windows.add(requireNonNull(pending.get(key)));
      pending.delete(key);
    }
    for (String key : pendingCandidates.keys(keyPrefix)) {
      windows.keys().add(requireNonNull(pendingCandidates.get(key)));
      pendingCandidates.delete(key);
    }
  }

  private long firstPendingOr(long latest) {
    return pending.keys("", 1).stream()
        .mapToLong(key -> Math.min(latest, requireNonNull(pending.get(key)).slice()))
        .findFirst()
        .orElse(latest);
  }
}
