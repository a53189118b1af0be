package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.evidence.TenantSize;
import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.rules.forecast.FollowedSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The public form of a tenant. Its value is a key value. */
public final class TenantJson {
  private TenantJson() {}

  /** With its load of the last minute. */
  public static ObjectNode of(SourceLoad tenant) {
    Source source = tenant.source();
    ObjectNode json = Json.object().put("field", source.name());
    json.set("value", KeyValues.shown().json(source.name(), requireNonNull(source.value())));
    json.put("writesPerSecond", Json.rounded(tenant.rate()))
        .put("margin", Json.rounded(tenant.margin()));
    json.set("collections", Json.numbers(tenant.byCollection()));
    return json.set("shards", Json.numbers(tenant.byShard().total()));
  }

  /** With its size, its growth and its history over that many seconds too. */
  public static ObjectNode of(FollowedSource tenant, @Nullable TenantSize size, long seconds) {
    ObjectNode json = of(tenant.load()).put("followedSince", AlertJson.time(tenant.since()));
    if (size != null) {
      json.putObject("stored")
          .put("bytes", Math.round(size.bytes()))
          .put("marginBytes", Math.round(size.margin()))
          .put("complete", size.complete());
    }
    ObjectNode growth = json.putObject("growth");
    for (FollowedSource.Period period : FollowedSource.Period.values()) {
      double factor = tenant.growthOver(period);
      growth.put(
          Labels.of(period), Double.isFinite(factor) ? Double.valueOf(Json.rounded(factor)) : null);
    }
    List<LoadSeries.Bucket> buckets = tenant.bucketsOf(seconds);
    ObjectNode history = json.putObject("history");
    SeriesJson.putTimes(history, buckets);
    SeriesJson.fill(
        history.putArray("rates"), buckets.stream().map(tenant.history()::rateIn).toList());
    SeriesJson.fill(
        history.putArray("margins"), buckets.stream().map(tenant.history()::peerRateIn).toList());
    return json;
  }
}
