package io.shardwatch.model.facts.window;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.List;

/** How much of each zoned collection's writes falls inside its zones, by the latest sample. */
public final class Zoning {
  private final Catalog catalog;
  private final Shelf<ZoneShares> sampled;

  Zoning(Catalog catalog, Shelves shelves) {
    this.catalog = catalog;
    sampled = shelves.openMirrored("zone-share", ZoneShares.class);
  }

  public ZoneShares of(String namespace, ClusterShape shape, ClusterTime time) {
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, time);
    if (layout == null || layout.storage().ownZones().isEmpty()) {
      return ZoneShares.NONE;
    }
    ZoneShares known = sampled.get(namespace);
    return known == null ? ZoneShares.assumed(layout.storage(), shape) : known;
  }

  public void measure(CatalogEntry.Layout layout, ClusterShape shape, KeyWindows.Sketches recent) {
    List<ZoneRange> zones = layout.storage().ownZones();
    if (zones.isEmpty()) {
      forget(layout.namespace());
      return;
    }
    var zoneMap = new ZoneMap(zones);
    var writes = new Rates.Builder();
    for (KeySketch sketch : recent.under(layout)) {
      Point.in(sketch)
          .forEach(
              point ->
                  writes.add(
                      point.row().shard(), zoneMap.zoneAt(point.position()), point.writes()));
    }
    sampled.put(
        layout.namespace(),
        ZoneShares.assumed(layout.storage(), shape).correctedBy(writes.build()));
  }

  public void forget(String namespace) {
    sampled.delete(namespace);
  }
}
