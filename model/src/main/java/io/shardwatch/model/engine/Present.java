package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.alert.Situation;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.RuleSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers the planner's questions from the judge's windows and the catalog. */
record Present(
    Moment moment,
    Catalog catalog,
    Scope scope,
    RuleSettings settings,
    KeyWindows windows,
    Zoning zoning,
    Totals totals)
    implements Situation {
  @Override
  public long now() {
    return moment.now();
  }

  @Override
  public ClusterShape shape() {
    return moment.shape();
  }

  @Override
  public Rates rates(Metric metric) {
    return moment.rates(metric);
  }

  @Override
  public Rates ratesOf(Metric metric, String namespace) {
    return zonesOf(namespace).applyTo(moment.ratesOf(metric, namespace));
  }

  @Override
  public ZoneShares zonesOf(String namespace) {
    return zoning.of(namespace, shape(), moment.time());
  }

  @Override
  public @Nullable KeyPattern keyOf(String namespace) {
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, moment.time());
    return layout == null || !layout.sharded() ? null : layout.pattern();
  }

  @Override
  public Subject.Home homeOf(String namespace) {
    return Subject.Home.of(namespace, catalog, moment.time(), now());
  }

  @Override
  public Subject subjectOf(String namespace) {
    return subjectOf(namespace, homeOf(namespace));
  }

  @Override
  public boolean isDropped(String namespace) {
    return totals.isGone(namespace);
  }

  Subject subjectOf(String namespace, Subject.Home home) {
    KeyWindows.Steady steady =
        windows.steady(namespace, home.key(), now(), moment.load().seconds());
    Rates shares = Rates.free(steady.writesByShard());
    double rate = ratesOf(namespace).sum();
    return known(
        namespace,
        steady.traffic(),
        shares.sum() <= 0 || rate <= 0 ? Map.of() : shares.times(rate / shares.sum()).total(),
        home);
  }

  Subject known(String namespace, Traffic traffic, Map<String, Double> rates, Subject.Home home) {
    return Subject.of(namespace, traffic, rates, home, settings.keysOf(namespace))
        .knowing(
            requireNonNullElse(catalog.detailsOf(namespace), CollectionDetails.UNKNOWN),
            catalog.sampleOf(namespace))
        .trying(scope.candidatesOf(namespace));
  }
}
