package io.shardwatch.app.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.SeriesQuery;
import io.shardwatch.explain.Json;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Names;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.NoTrend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A chart for each shard. The browser draws them from {@code /api/series}.
 *
 * @param series that address, which changes only when there is more to fetch
 * @param silentUntil the wall clock while the feed stands still, and otherwise 0
 * @param marks names by epoch second, as JSON
 * @param tiles those in trouble first
 */
public record LoadPanel(
    String metric,
    String caption,
    String series,
    long silentUntil,
    String marks,
    boolean hotLines,
    List<Choice> metrics,
    List<Choice> ranges,
    List<Tile> tiles) {

  private static final List<String> RANGES = List.of("1h", "6h", "24h", "7d", "30d");

  /** With more shards than this, only those in trouble have a large chart. */
  private static final int MAX_LARGE = 8;

  static LoadPanel ofShards(Address page, Health health) {
    List<Alert> firing = health.firing();
    Metric metric = metricOf(page, firing);
    return of(page, "", metric, health, firing, Tile.ofShards(metric, health));
  }

  static LoadPanel ofCollection(Address page, String namespace, Health health) {
    Status status = Lookup.statusIn(health);
    List<Alert> firing =
        health.firing().stream()
            .filter(alert -> alert.finding().namespace().equals(namespace))
            .toList();
    Metric metric = metricOf(page, firing);
    Map<String, Double> rates =
        status.load().isBlindTo(metric) ? Map.of() : status.load().byShard(metric, namespace);
    List<Tile> tiles =
        status.load().shards().stream()
            .map(shard -> Tile.ofCollection(shard, metric, rates.get(shard), status.time()))
            .toList();
    return of(page, namespace, metric, health, firing, tiles);
  }

  /**
   * @param shards those that its chart has
   */
  static LoadPanel ofIncident(
      Address page, Incident incident, Set<String> shards, Map<Long, String> marks, Health health) {
    Status status = Lookup.statusIn(health);
    Metric metric = incident.lead().finding().metric();
    boolean open = incident.endedAt() == null;
    List<Tile> tiles =
        open ? Tile.ofShards(metric, health) : shards.stream().map(Tile::ofThePast).toList();
    // One that has been open for weeks would hide the last hour.
    String range = open && RANGES.contains(page.get("range")) ? page.get("range") : "";
    List<Choice> ranges = new ArrayList<>(rangesOf(page, range));
    ranges.add(0, new Choice("All of it", page.with("range", "").href(), range.isEmpty(), null));
    ObjectNode named = Json.object();
    marks.forEach((at, name) -> named.put(at.toString(), name));
    return new LoadPanel(
        Labels.of(metric),
        Words.capitalised(Words.of(metric))
            + (open
                ? " at " + Times.of(health).second(status.time()) + ", and before."
                : " around that time."),
        versioned(
            range.isEmpty()
                ? new Address("api/series", Map.of("incident", incident.id()))
                : seriesOf(metric, range),
            status),
        open ? silentUntil(health) : 0,
        named.toString(),
        true,
        List.of(),
        open ? ranges : List.of(),
        arranged(tiles, tile -> incident.shards().contains(tile.shard()), 1));
  }

  private static LoadPanel of(
      Address page,
      String namespace,
      Metric metric,
      Health health,
      List<Alert> firing,
      List<Tile> tiles) {
    Status status = Lookup.statusIn(health);
    String range =
        RANGES.contains(page.get("range"))
            ? page.get("range")
            : rangeToShow(firing, metric, status.time());
    String unknown =
        metric.isPolled() && !status.load().polled().pollerUp()
            ? " No polls are arriving, so this metric is not judged."
            : "";
    return new LoadPanel(
        Labels.of(metric),
        (status.time() == 0
                ? "There are no figures yet."
                : "Figures are as of " + Times.of(health).second(status.time()) + '.')
            + unknown
            + (namespace.isEmpty() ? readiness(status) : ""),
        versioned(seriesOf(metric, range).with("ns", namespace), status),
        silentUntil(health),
        "{}",
        namespace.isEmpty(),
        Stream.of(Metric.values())
            .map(
                one ->
                    new Choice(
                        Words.capitalised(Words.of(one)),
                        page.with("metric", Labels.of(one)).href(),
                        one == metric,
                        ofShardsIn(firing)
                            .filter(finding -> finding.metric() == one)
                            .map(finding -> Badge.Tone.of(finding.severity()))
                            .min(Comparator.naturalOrder())
                            .orElse(null)))
            .toList(),
        rangesOf(page, range),
        arranged(tiles, tile -> !tile.link().isEmpty(), MAX_LARGE));
  }

  private static String readiness(Status status) {
    long history =
        status.shards().stream().mapToLong(Status.ShardRate::historySeconds).min().orElse(0);
    return status.shards().stream()
            .allMatch(shard -> shard.forecasting().why() == NoTrend.TOO_LITTLE_HISTORY)
        ? " Forecasts are not ready yet."
        : " Forecasts are ready, with " + Durations.describe(history) + " of history.";
  }

  private static Address seriesOf(Metric metric, String range) {
    return new Address("api/series", Map.of("metric", Labels.of(metric))).with("from", range);
  }

  private static List<Choice> rangesOf(Address page, String chosen) {
    return RANGES.stream()
        .map(one -> new Choice(one, page.with("range", one).href(), one.equals(chosen), null))
        .toList();
  }

  /** Unless one is asked for, that of the worst alert. */
  private static Metric metricOf(Address page, List<Alert> firing) {
    return page.get("metric").isEmpty()
        ? ofShardsIn(firing).map(Finding::metric).findFirst().orElse(Metric.WRITES)
        : SeriesQuery.metricOf(page.get("metric"));
  }

  /** The shortest that has room for the worst forecast. A chart adds up to two fifths for that. */
  private static String rangeToShow(List<Alert> firing, Metric metric, long now) {
    long ahead =
        ofShardsIn(firing)
            .filter(finding -> finding.metric() == metric && finding.lapse() == null)
            .findFirst()
            .map(finding -> finding.symptom().expectation())
            .map(expected -> expected.at() - now)
            .orElse(0L);
    return RANGES.stream()
        .filter(range -> 2 * Durations.parse(range).toSeconds() >= 5 * ahead)
        .findFirst()
        .orElse(RANGES.get(RANGES.size() - 1));
  }

  private static Stream<Finding> ofShardsIn(List<Alert> firing) {
    return firing.stream()
        .map(Alert::finding)
        .filter(finding -> finding.symptom() instanceof Symptom.OfShard);
  }

  /**
   * @param allLargeUpTo with more tiles than this, only those that are wanted stay large
   */
  private static List<Tile> arranged(List<Tile> tiles, Predicate<Tile> wanted, int allLargeUpTo) {
    List<Tile> sorted = new ArrayList<>(tiles);
    // Only alerts change the order, so that it holds still while someone reads.
    sorted.sort(
        Comparator.<Tile, Boolean>comparing(tile -> !wanted.test(tile))
            .thenComparing(tile -> wanted.test(tile) ? tile.tone() : Badge.Tone.PLAIN)
            .thenComparing(Tile::shard, Names.NATURAL));
    for (int i = 0; sorted.size() > allLargeUpTo && i < sorted.size(); i++) {
      if (i >= MAX_LARGE || !wanted.test(sorted.get(i))) {
        sorted.set(i, sorted.get(i).small());
      }
    }
    return sorted;
  }

  /**
   * A fragment never reaches the server. It tells the page that the history has gained a minute.
   */
  private static String versioned(Address series, Status status) {
    return series.href() + '#' + status.time() / LoadHistory.SAMPLE_SECONDS;
  }

  private static long silentUntil(Health health) {
    return health.feedStale() ? Times.of(health).now() : 0;
  }
}
