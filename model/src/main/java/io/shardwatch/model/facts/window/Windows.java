package io.shardwatch.model.facts.window;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.Map;

/**
 * The shard window, the key window and the totals, which every admitted summary goes to.
 *
 * @param joinedFields for key fields that hold the same tenants, the one name that they go by
 */
public record Windows(
    LoadWindow load,
    PollWindow polls,
    KeyWindows keys,
    Shelf<KeyStatus> profiles,
    Zoning zoning,
    StoredDigests stored,
    Totals totals,
    Map<String, String> joinedFields) {
  public static Windows on(
      Shelves shelves,
      Catalog catalog,
      Scope scope,
      long shardSeconds,
      long keySeconds,
      long stepSeconds,
      Map<String, String> joinedFields) {
    return new Windows(
        new LoadWindow(shelves, shardSeconds),
        new PollWindow(catalog.polls(), scope, shardSeconds),
        new KeyWindows(shelves, keySeconds, stepSeconds),
        shelves.openMirrored("profile", KeyStatus.class),
        new Zoning(catalog, shelves),
        new StoredDigests(catalog),
        new Totals(shelves),
        joinedFields);
  }

  public void add(Summary.Writes writes) {
    load.add(writes);
    keys.add(writes);
  }

  public void clear() {
    load.clear();
    keys.clear();
  }

  public boolean isEmpty() {
    return load.isEmpty() && keys.namespaces().isEmpty();
  }
}
