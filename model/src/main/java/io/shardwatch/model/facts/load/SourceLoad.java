package io.shardwatch.model.facts.load;

import java.util.Comparator;
import java.util.Map;

/**
 * One source's rate in one metric.
 *
 * @param margin the true rate may be higher by up to this
 * @param byShard where it goes. For a tenant, sampled writes give the shares
 * @param byCollection a tenant's busiest collections; otherwise empty
 */
public record SourceLoad(
    Source source, double rate, double margin, Rates byShard, Map<String, Double> byCollection) {
  public static final Comparator<SourceLoad> BUSIEST_FIRST =
      Comparator.<SourceLoad>comparingDouble(load -> -load.rate)
          .thenComparing(load -> load.source.id());

  public static SourceLoad exact(String name, Rates byShard) {
    return new SourceLoad(Source.named(name), byShard.sum(), 0, byShard, Map.of());
  }
}
