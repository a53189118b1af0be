package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.TenantDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.Figures;
import io.shardwatch.model.facts.evidence.TenantSize;
import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.rules.forecast.FollowedSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The heaviest tenants. */
public record TenantsPage(Frame frame, List<Row> rows) {
  private static final long SHOWN_SECONDS = 86_400;
  private static final int PLACES_NAMED = 3;

  /**
   * @param history an SVG path in a square of 100
   * @param growth for each {@link FollowedSource.Period}
   */
  public record Row(
      String id,
      String name,
      Bar writes,
      String history,
      List<String> growth,
      String stored,
      String shards,
      String collections) {}

  static TenantsPage of(View view, TenantDesk desk) {
    Health health = view.verdicts();
    Lookup.statusIn(health);
    List<FollowedSource> tenants = desk.tenants();
    Map<Source, TenantSize> sizes = desk.sizesOf(tenants);
    return new TenantsPage(
        Frame.live(view, health, "Tenants", Frame.Section.TENANTS),
        tenants.stream()
            .map(
                tenant ->
                    rowOf(tenant, sizes.get(tenant.load().source()), tenants.get(0).load().rate()))
            .toList());
  }

  private static Row rowOf(FollowedSource tenant, @Nullable TenantSize size, double busiest) {
    SourceLoad load = tenant.load();
    String margin =
        load.margin() >= 0.05 * load.rate() && load.margin() > 0
            ? " to " + Figures.amount(load.rate() + load.margin())
            : "";
    return new Row(
        load.source().id(),
        KeyValues.shown().text(load.source()),
        Bar.of(
            Double.isNaN(load.margin()) ? null : load.rate(),
            busiest,
            rate -> Figures.amount(rate) + margin),
        pathOf(tenant),
        Stream.of(FollowedSource.Period.values())
            .map(tenant::growthOver)
            .map(
                factor ->
                    Double.isFinite(factor)
                        ? String.format(Locale.ROOT, "%+.0f%%", 100 * factor - 100)
                        : "–")
            .toList(),
        size == null
            ? "–"
            : (size.complete() ? "" : "at least ")
                + Figures.bytes(size.bytes())
                + " ± "
                + Figures.bytes(size.margin()),
        sharesOf(load.byShard().total(), load.rate()),
        sharesOf(load.byCollection(), load.rate()));
  }

  private static String sharesOf(Map<String, Double> rates, double sum) {
    return rates.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .limit(PLACES_NAMED)
            .map(
                one ->
                    one.getKey()
                        + (rates.size() == 1 ? "" : ' ' + Figures.percent(one.getValue() / sum)))
            .collect(Collectors.joining(", "))
        + (rates.size() > PLACES_NAMED ? " and more" : "");
  }

  /** From zero to its own peak, with a break at each hole. */
  private static String pathOf(FollowedSource tenant) {
    List<LoadSeries.Bucket> buckets = tenant.bucketsOf(SHOWN_SECONDS);
    double peak =
        buckets.stream()
            .mapToDouble(tenant.history()::rateIn)
            .filter(rate -> rate > 0)
            .max()
            .orElse(1);
    double seconds = (double) buckets.stream().mapToLong(LoadSeries.Bucket::seconds).sum();
    var path = new StringBuilder();
    double passed = 0;
    boolean joined = false;
    for (LoadSeries.Bucket bucket : buckets) {
      double rate = tenant.history().rateIn(bucket);
      passed += (double) bucket.seconds();
      if (!Double.isNaN(rate)) {
        path.append(
            String.format(
                Locale.ROOT,
                joined ? "L%.1f %.0f" : "M%.1f %.0fh0",
                100 * passed / seconds,
                100 - 100 * rate / peak));
      }
      joined = !Double.isNaN(rate);
    }
    return path.toString();
  }
}
