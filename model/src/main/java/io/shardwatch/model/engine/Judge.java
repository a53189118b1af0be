package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.IncidentLog;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.alert.Situation;
import io.shardwatch.model.engine.review.Brief;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds summaries until their slice is complete, then judges the slices in order. What it decides
 * depends only on the summaries, not on how they were split or when they came.
 */
public final class Judge {

  /**
   * @param start the first slice judged, or the first after the last gap
   * @param next the first slice not yet judged
   */
  record Clock(long start, long next) {}

  private static final String CLOCK = "clock";

  private final RuleSettings settings;
  private final Catalog catalog;
  private final Scope scope;
  private final Consumer<Alert> output;
  private final Shelf<Clock> clocks;
  private final Shelf<Summary.Writes> pending;
  private final Shelf<Summary.Candidate> pendingCandidates;
  private final Totals totals;
  private final Gaps gaps;
  private final LoadWindow load;
  private final PollWindow polls;
  private final KeyWindows keys;
  private final Zoning zoning;
  private final Incidents incidents;
  private final ShardJudge shardJudge;
  private final KeyJudge keyJudge;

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
    this.scope = scope;
    this.output = output;
    this.catalog = catalog;
    clocks = shelves.openMirrored(CLOCK, Clock.class);
    pending = shelves.open("pending", Summary.Writes.class);
    pendingCandidates = shelves.open("pending-candidate", Summary.Candidate.class);
    totals = new Totals(shelves);
    gaps = new Gaps(shelves, silence);
    load = new LoadWindow(shelves, settings.shards().windowSeconds());
    polls = new PollWindow(catalog.polls(), scope, settings.shards().windowSeconds());
    keys = new KeyWindows(shelves, settings.keys());
    zoning = new Zoning(catalog, shelves);
    incidents = new Incidents(shelves, settings);
    keyJudge = new KeyJudge(settings, catalog, keys, zoning, incidents, shelves);
    shardJudge = new ShardJudge(settings, catalog, keyJudge, zoning, incidents, shelves);
  }

  public void accept(Summary summary) {
    Clock clock = clocks.get(CLOCK);
    if (summary instanceof Summary.Writes given) {
      Summary.Writes writes =
          tracks(given.namespace()) ? given : given.countsAs(Limits.OTHER_COLLECTIONS);
      boolean late = clock != null && writes.slice() < clock.next;
      totals.add(writes, late);
      if (clock != null && late) {
        load.addLate(clock.next, writes);
      }
      if (late || (clock != null && writes.slice() == clock.next)) {
        // No verdict is reopened, but the windows that still reach back that far gain the writes.
        // The next slice goes straight to the windows too, which saves a write to the store.
        addToWindows(writes);
      } else {
        pending.merge(
            Slices.key(writes.slice()) + writes.namespace(), writes, Summary.Writes::plus);
      }
    } else if (summary instanceof Summary.Candidate candidate) {
      accept(candidate, clock);
    } else if (summary instanceof Summary.Mark mark) {
      totals.add(mark.skipped());
      gaps.accept(mark);
      load.addUnreadable(mark.frontier(), mark.skipped().rejected());
    } else if (summary instanceof Summary.Dropped dropped) {
      totals.add(dropped);
    } else if (summary instanceof Summary.Gap gap) {
      gaps.accept(gap);
    }
  }

  private void accept(Summary.Candidate candidate, @Nullable Clock clock) {
    if (!tracks(candidate.namespace())) {
      return;
    }
    if (clock != null && candidate.slice() <= clock.next) {
      keys.add(candidate);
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
    return totals.hasRoomFor(namespace);
  }

  /** Judges the next slice if it ends by the given second, and says whether it did. */
  public boolean advance(long completeUntil) {
    return advance(completeUntil, moment -> {});
  }

  /**
   * @param judged is shown the slice, after its alerts have been sent
   */
  boolean advance(long completeUntil, Consumer<Moment> judged) {
    Clock clock = clocks.get(CLOCK);
    if (clock == null) {
      if (completeUntil <= 0) {
        return false;
      }
      long start = firstPendingOr(completeUntil);
      clock = new Clock(start, start);
      clocks.put(CLOCK, clock);
    }
    if (clock.next + Slices.SECONDS > completeUntil) {
      return false;
    }
    long resume = resumeAt(clock, completeUntil);
    if (resume > completeUntil) {
      return false;
    }
    if (resume > clock.next) {
      skipTo(resume, clock);
      return true;
    }
    long slice =
        isAtRest()
            ? Math.max(
                clock.next,
                firstPendingOr(
                    Math.min(completeUntil - Slices.SECONDS, polls.firstBusyFrom(clock.next))))
            : clock.next;
    admit(Slices.key(slice));
    long now = slice + Slices.SECONDS;
    clocks.put(CLOCK, new Clock(clock.start, now));
    Moment moment = momentAt(now, load.slideTo(now, clock.start), clock.start);
    keyJudge.judge(moment);
    shardJudge.judge(moment);
    incidents.close(present(moment)).forEach(output);
    judged.accept(moment);
    return true;
  }

  /** Ends a finite input: judges what is complete, and profiles the keys up to the last event. */
  public void finish(long completeUntil) {
    advanceFully(completeUntil);
    admit("");
    long end = completeUntil + Slices.SECONDS;
    keyJudge.profileAll(momentAt(end, load.endingAt(end, end), end));
  }

  public void advanceFully(long completeUntil) {
    boolean advanced = true;
    while (advanced) {
      advanced = advance(completeUntil);
    }
  }

  /** The end of the last slice judged, or 0 before the first. */
  public long time() {
    return timeIn(clocks);
  }

  /** The {@link #time} of a judge on those shelves, without loading the rest of it. */
  public static long timeOn(Shelves shelves) {
    return timeIn(shelves.open(CLOCK, Clock.class));
  }

  private static long timeIn(Shelf<Clock> clocks) {
    Clock clock = clocks.get(CLOCK);
    return clock == null ? 0 : clock.next;
  }

  /** Removes what is left of the collections that were dropped before a time, and names them. */
  public List<String> forgetDroppedBefore(ClusterTime cutoff) {
    List<String> forgotten = totals.forgetGoneBefore(cutoff);
    forgotten.forEach(keyJudge::forget);
    return forgotten;
  }

  /**
   * What a review of a collection starts from. It has the catalog's newest word, which may be newer
   * than the last write.
   *
   * @param traffic the collection's writes over a longer time than the judge keeps
   */
  public Brief briefOn(String namespace, Traffic traffic) {
    Present present = present(latestMoment());
    Subject.Home home = Subject.Home.of(namespace, catalog, catalog.completeAsOf(), present.now());
    return new Brief(
        present.known(namespace, traffic, Map.of(), home),
        present.subjectOf(namespace, home),
        incidents.findingsOf(namespace),
        incidents.adviceToReview(namespace),
        incidents.backdropOf(namespace, present));
  }

  /** The cluster as of the last slice judged. */
  Situation situation() {
    return present(latestMoment());
  }

  public IncidentLog incidents() {
    return incidents.log();
  }

  public Status status() {
    Moment moment = latestMoment();
    return new Status(
        moment.now(),
        shardJudge.stateOf(moment),
        moment.shape().sharded(),
        totals.events(),
        gaps.status(),
        totals.writes(),
        totals.gone(),
        moment.load(),
        moment.metrics(),
        shardJudge.statuses(moment),
        keyJudge.statuses(),
        incidents.firing());
  }

  private long resumeAt(Clock clock, long completeUntil) {
    return gaps.resumeAt(
        clock.next,
        completeUntil,
        () -> firstPendingOr(completeUntil),
        () -> load.endingAt(clock.next, clock.start).rate());
  }

  /** The time in a gap is not judged, and the windows start empty after it. */
  private void skipTo(long resume, Clock clock) {
    for (Shelf<?> waiting : List.of(pending, pendingCandidates)) {
      waiting.keys("").stream()
          .takeWhile(key -> key.compareTo(Slices.key(resume)) < 0)
          .forEach(waiting::delete);
    }
    load.clear();
    keys.clear();
    incidents.interrupt();
    shardJudge.bridge(clock.next, resume);
    clocks.put(CLOCK, new Clock(resume, resume));
  }

  private void admit(String keyPrefix) {
    for (String key : pending.keys(keyPrefix)) {
      addToWindows(requireNonNull(pending.get(key)));
      pending.delete(key);
    }
    for (String key : pendingCandidates.keys(keyPrefix)) {
      keys.add(requireNonNull(pendingCandidates.get(key)));
      pendingCandidates.delete(key);
    }
  }

  private void addToWindows(Summary.Writes writes) {
    load.add(writes);
    keys.add(writes);
  }

  /** With nothing in any window, empty slices change nothing and can be skipped. */
  private boolean isAtRest() {
    return incidents.isEmpty() && load.isEmpty() && keys.namespaces().isEmpty();
  }

  private long firstPendingOr(long latest) {
    return pending.keys("", 1).stream()
        .mapToLong(key -> Math.min(latest, requireNonNull(pending.get(key)).slice()))
        .findFirst()
        .orElse(latest);
  }

  private Moment latestMoment() {
    Clock clock = requireNonNullElse(clocks.get(CLOCK), new Clock(0, 0));
    return momentAt(clock.next, load.endingAt(clock.next, clock.start), clock.start);
  }

  private Moment momentAt(long now, ClusterLoad window, long start) {
    ClusterTime time = ClusterTime.of(now, 0);
    ClusterShape shape = catalog.shapeAt(time);
    PolledLoad polled = polls.endingAt(now, shape);
    var metrics = new Load(shape.shards().stream().map(Shard::id).toList(), window, polled);
    Function<String, ZoneShares> zones = namespace -> zoning.of(namespace, shape, time);
    boolean zoned = shape.shards().stream().anyMatch(shard -> !shard.zones().isEmpty());
    Map<Metric, Rates> rates = new EnumMap<>(Map.of(Metric.WRITES, window.rates(zones)));
    for (Metric metric : Metric.values()) {
      rates.computeIfAbsent(
          metric,
          other -> zoned ? metrics.rates(other, zones) : Rates.free(metrics.byShard(other)));
    }
    return new Moment(now, shape, window, rates, polled, now - start);
  }

  private Present present(Moment moment) {
    return new Present(moment, catalog, scope, settings, keys, zoning, totals);
  }
}
