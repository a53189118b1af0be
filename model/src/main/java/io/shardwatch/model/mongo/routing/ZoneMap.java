package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.mongo.key.KeyValue;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the zone of a position. */
public final class ZoneMap {
  private final NavigableMap<KeyValue, ZoneRange> byMin = new TreeMap<>();

  public ZoneMap(List<ZoneRange> zones) {
    zones.forEach(zone -> byMin.put(zone.range().min(), zone));
  }

  public @Nullable String zoneAt(KeyValue position) {
    Map.Entry<KeyValue, ZoneRange> below = byMin.floorEntry(position);
    return below != null && below.getValue().range().contains(position)
        ? below.getValue().zone()
        : null;
  }

  /** Each position at which a zone starts or ends, and the lowest one. */
  public NavigableSet<KeyValue> bounds() {
    NavigableSet<KeyValue> bounds = new TreeSet<>(byMin.keySet());
    bounds.add(KeyValue.LOWEST);
    byMin.values().stream()
        .map(zone -> zone.range().max())
        .filter(max -> !max.isHighest())
        .forEach(bounds::add);
    return bounds;
  }
}
