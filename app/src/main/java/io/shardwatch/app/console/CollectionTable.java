package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.explain.MetricText;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Names;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.window.KeyStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One page of the collections that match a search, in the order asked for.
 *
 * @param matches how many there are on all pages
 * @param first the place of the first row among them, from 1
 * @param previous empty on the first page, as {@code next} is on the last
 */
public record CollectionTable(
    Address page,
    List<Header> headers,
    List<Row> rows,
    int matches,
    int first,
    String previous,
    String next) {

  static final int PAGE_SIZE = 25;

  /**
   * @param order as {@code aria-sort} has it; null unless the table is sorted by this column
   */
  public record Header(String id, String text, String href, @Nullable String order) {}

  /**
   * @param href empty for the collections over the limit
   * @param figures one for each column after the name and the alerts
   */
  public record Row(
      String namespace, String href, List<Badge> alerts, List<String> figures, String key) {}

  /**
   * @param figure NaN where it is not known
   */
  private record Column(
      String id, String title, ToDoubleFunction<String> figure, DoubleFunction<String> text) {}

  static CollectionTable of(Address page, Health health) {
    Status status = Lookup.statusIn(health);
    Map<String, KeyStatus> keys =
        status.keys().stream().collect(Collectors.toMap(KeyStatus::namespace, key -> key));
    Map<String, List<Badge>> alerts = alertsByCollection(health.firing());
    List<Column> columns = columnsOf(status, keys);
    List<String> names = matching(page.get("q"), status, alerts.keySet());
    sort(names, page, columns, alerts);
    int last = Math.max(1, (names.size() + PAGE_SIZE - 1) / PAGE_SIZE);
    int number =
        page.get("page").matches("[1-9]\\d{0,6}")
            ? Math.min(last, Integer.parseInt(page.get("page")))
            : 1;
    int skipped = (number - 1) * PAGE_SIZE;
    List<Row> rows = new ArrayList<>();
    for (String name : names.subList(skipped, Math.min(names.size(), skipped + PAGE_SIZE))) {
      rows.add(
          new Row(
              name,
              name.equals(Limits.OTHER_COLLECTIONS) ? "" : Address.ofCollection(name).href(),
              alerts.getOrDefault(name, List.of()),
              columns.stream()
                  .map(
                      column -> {
                        double figure = column.figure.applyAsDouble(name);
                        return Double.isNaN(figure) ? "–" : column.text.apply(figure);
                      })
                  .toList(),
              keyOf(keys.get(name))));
    }
    List<Header> headers =
        new ArrayList<>(
            List.of(header(page, "name", "Collection"), header(page, "alerts", "Alerts")));
    columns.forEach(column -> headers.add(header(page, column.id, column.title)));
    return new CollectionTable(
        page,
        headers,
        rows,
        names.size(),
        skipped + 1,
        number == 1 ? "" : page.with("page", Integer.toString(number - 1)).href(),
        number == last ? "" : page.with("page", Integer.toString(number + 1)).href());
  }

  private static List<Column> columnsOf(Status status, Map<String, KeyStatus> keys) {
    Load load = status.load();
    List<Column> columns = new ArrayList<>();
    for (Metric metric : Metric.values()) {
      columns.add(
          new Column(
              Labels.of(metric),
              Words.capitalised(Words.of(metric))
                  + (metric == Metric.WRITES || metric == Metric.READS ? "/s" : ""),
              name -> load.totalOf(metric, name),
              new MetricText(metric)::amount));
    }
    columns.add(
        new Column(
            "skew",
            "On one shard",
            name -> {
              Map<String, Double> rates = load.written().ratesOf(name);
              return rates.isEmpty()
                  ? Double.NaN
                  : Collections.max(rates.values()) / load.totalOf(Metric.WRITES, name);
            },
            Figures::percent));
    columns.add(
        new Column(
            "top",
            "On one value",
            name ->
                Optional.ofNullable(keys.get(name))
                    .map(key -> key.profile().heaviest().share())
                    .orElse(Double.NaN),
            Figures::percent));
    return columns;
  }

  /** Those that have every word of the search in their name, in either case. */
  private static List<String> matching(String search, Status status, Set<String> alerted) {
    Set<String> all = new HashSet<>(status.writes().keySet());
    all.addAll(status.load().polled().byCollection().keySet());
    all.removeAll(status.dropped());
    all.addAll(alerted);
    List<String> words = List.of(search.toLowerCase(Locale.ROOT).split("\\s+", -1));
    all.removeIf(name -> !words.stream().allMatch(name.toLowerCase(Locale.ROOT)::contains));
    return new ArrayList<>(all);
  }

  private static void sort(
      List<String> names, Address page, List<Column> columns, Map<String, List<Badge>> alerts) {
    String by = sortOf(page);
    Comparator<String> order = Names.NATURAL;
    if (!by.equals("name")) {
      Column column =
          columns.stream().filter(one -> one.id.equals(by)).findFirst().orElse(columns.get(0));
      Map<String, Double> figures = new HashMap<>();
      for (String name : names) {
        double figure = column.figure.applyAsDouble(name);
        figures.put(name, Double.isNaN(figure) ? -1 : figure);
      }
      order =
          Comparator.<String>comparingDouble(name -> -figures.getOrDefault(name, 0.0))
              .thenComparing(Comparator.naturalOrder());
    }
    if (by.equals("alerts")) {
      order =
          Comparator.<String, Badge.Tone>comparing(
                  name ->
                      alerts.getOrDefault(name, List.of()).stream()
                          .map(Badge::tone)
                          .findFirst()
                          .orElse(Badge.Tone.PLAIN))
              .thenComparing(order);
    }
    names.sort(isReversed(page) ? order.reversed() : order);
  }

  private static Header header(Address page, String id, String text) {
    boolean sorted = sortOf(page).equals(id);
    boolean ascending = id.equals("name") != isReversed(page);
    return new Header(
        id,
        text,
        page.with("sort", id)
            .with("reverse", sorted && !isReversed(page) ? "1" : "")
            .with("page", "")
            .href(),
        !sorted ? null : ascending ? "ascending" : "descending");
  }

  private static String sortOf(Address page) {
    return page.get("sort").isEmpty() ? "alerts" : page.get("sort");
  }

  private static boolean isReversed(Address page) {
    return !page.get("reverse").isEmpty();
  }

  /** Worst first. */
  private static Map<String, List<Badge>> alertsByCollection(List<Alert> firing) {
    Map<String, List<Badge>> badges = new HashMap<>();
    firing.stream()
        .map(Alert::finding)
        .filter(finding -> !finding.namespace().isEmpty())
        .forEach(
            finding ->
                badges
                    .computeIfAbsent(finding.namespace(), any -> new ArrayList<>())
                    .add(new Badge(Badge.Tone.of(finding.severity()), Words.of(finding.kind()))));
    badges.replaceAll((name, its) -> its.stream().distinct().toList());
    return badges;
  }

  private static String keyOf(@Nullable KeyStatus key) {
    if (key == null) {
      return "";
    }
    return key.profile().pattern()
        + (Set.of(Direction.RISING, Direction.FALLING).contains(key.direction())
            ? ", " + Labels.of(key.direction())
            : "");
  }
}
