package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Turns for collections. Those with a shard key or a candidate have a rota to themselves, so that
 * thousands of small unsharded collections cannot make their rounds longer.
 */
final class CollectionRota {
  /** Reads one collection. */
  interface Reader {
    /** Returns the seconds until its next turn. */
    long read(Watched collection, boolean changed);
  }

  private final Rota keyed = new Rota();
  private final Rota others = new Rota();

  /**
   * Gives a turn to at most one collection of each kind, and says whether any was due.
   *
   * @param version of a collection; when it differs, the collection is due soon
   */
  boolean advance(
      Map<String, Watched> collections, Function<Watched, ?> version, long now, Reader reader) {
    boolean any = false;
    for (boolean hasKey : List.of(true, false)) {
      Rota rota = hasKey ? keyed : others;
      Map<String, Object> versions = new HashMap<>();
      collections.values().stream()
          .filter(collection -> collection.hasKey() == hasKey)
          .forEach(collection -> versions.put(collection.namespace(), version.apply(collection)));
      rota.update(versions, now);
      Rota.Turn turn = rota.next(now).orElse(null);
      if (turn != null) {
        Watched collection = requireNonNull(collections.get(turn.name()));
        rota.done(turn, now, reader.read(collection, turn.changed()));
        any = true;
      }
    }
    return any;
  }
}
