package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.rules.forecast.FollowedSource;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.state.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The history of the heaviest sources of one kind, in one metric. One that newly gets a place
 * inherits the history of the busiest that had none, since it cannot have had more.
 */
final class SourceHistories {
  static final int TENANTS = 64;
  static final int COLLECTIONS = 16;

  /**
   * A source takes another's place with this many times its usual rate, so that noise swaps none.
   */
  private static final double CLEARLY_BUSIER = 4;

  /** The usual rate is a mean over about a day, so that a source keeps its place at night. */
  private static final double FORGETTING = 1.0 / 1440;

  /** A week and a day, which leaves room for a weekly job. */
  private static final long MAX_IDLE_SECONDS = Duration.ofDays(8).toSeconds();

  /**
   * @param id the source's
   * @param since when it got its place. Its history before that is only an upper bound
   * @param seen when it last had load
   */
  record Place(String id, Source source, long since, long seen, double usualRate) {}

  record Places(List<Place> places) {}

  private final Metric metric;
  private final String prefix;
  private final int capacity;
  private final Shelf<Places> places;
  private final HistoryShelf histories;

  SourceHistories(
      Metric metric, String name, int capacity, Shelf<Places> places, HistoryShelf histories) {
    this.metric = metric;
    this.capacity = capacity;
    this.places = places;
    this.histories = histories;
    prefix = name + '\0';
  }

  /** Adds the minute that ends now, and returns the followed sources that had load in it. */
  List<FollowedSource> add(long now, SourceLoads loads) {
    LoadHistory nobody = histories.before(prefix, metric.isPolled(), now);
    if (Double.isNaN(loads.others()) && nobody.equals(LoadHistory.EMPTY)) {
      return List.of();
    }
    Map<Source, Place> kept = new LinkedHashMap<>();
    stored().places.forEach(place -> kept.put(place.source, place));
    Map<Source, SourceLoad> measured = new HashMap<>();
    double others = loads.others();
    for (SourceLoad load : loads.listed()) {
      measured.put(load.source(), load);
      if (!kept.containsKey(load.source()) && !admits(load, nobody, kept, now)) {
        others = Math.max(others, load.rate() + load.margin());
      }
    }
    histories.put(prefix, nobody.plus(now, others, 0));
    List<Place> after = new ArrayList<>();
    List<FollowedSource> followed = new ArrayList<>();
    for (Place place : kept.values()) {
      SourceLoad load = measured.get(place.source);
      String key = prefix + place.id;
      LoadHistory before = histories.before(key, metric.isPolled(), now);
      if (load != null) {
        LoadHistory history = before.plus(now, load.rate(), load.margin());
        histories.put(key, history);
        followed.add(new FollowedSource(load, place.since, history));
        after.add(after(place, now, load.rate()));
      } else if (now - place.seen > MAX_IDLE_SECONDS) {
        histories.delete(key);
      } else {
        boolean unknown = Double.isNaN(loads.others());
        histories.put(key, unknown ? before.withAHole(now) : before.plus(now, 0, loads.others()));
        after.add(unknown ? place : after(place, place.seen, 0));
      }
    }
    places.put(prefix, new Places(after));
    return followed;
  }

  void forget(Source source) {
    Places all = stored();
    List<Place> kept = all.places.stream().filter(place -> !place.source.equals(source)).toList();
    if (kept.size() < all.places.size()) {
      histories.delete(prefix + source.id());
      places.put(prefix, new Places(kept));
    }
  }

  /** With or without load in the last minute, busiest first. */
  List<FollowedSource> followed(SourceLoads latest) {
    Map<Source, SourceLoad> loads = new HashMap<>();
    latest.listed().forEach(load -> loads.put(load.source(), load));
    return stored().places.stream()
        .map(
            place ->
                new FollowedSource(
                    loads.getOrDefault(
                        place.source,
                        new SourceLoad(place.source, 0, latest.others(), Rates.NONE, Map.of())),
                    place.since,
                    histories.get(prefix + place.id)))
        .sorted(Comparator.comparing(FollowedSource::load, SourceLoad.BUSIEST_FIRST))
        .toList();
  }

  private boolean admits(
      SourceLoad load, LoadHistory inherited, Map<Source, Place> kept, long now) {
    if (kept.size() >= capacity) {
      Place lightest = Collections.min(kept.values(), Comparator.comparingDouble(Place::usualRate));
      if (load.rate() <= CLEARLY_BUSIER * lightest.usualRate) {
        return false;
      }
      kept.remove(lightest.source);
      histories.delete(prefix + lightest.id);
    }
    String id = load.source().id();
    kept.put(load.source(), new Place(id, load.source(), now, now, load.rate() / CLEARLY_BUSIER));
    histories.put(prefix + id, inherited);
    return true;
  }

  private static Place after(Place place, long seen, double rate) {
    return new Place(
        place.id,
        place.source,
        place.since,
        seen,
        place.usualRate + FORGETTING * (rate - place.usualRate));
  }

  private Places stored() {
    return requireNonNullElse(places.get(prefix), new Places(List.of()));
  }
}
