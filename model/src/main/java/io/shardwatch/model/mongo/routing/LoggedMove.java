package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;

/**
 * A migration as {@code config.changelog} has it. A chunk's own history is exact, but a merge keeps
 * only its parts' latest move, and a later move prunes it. The log lasts, and knows the time only
 * by a wall clock.
 */
public record LoggedMove(String namespace, KeyRange range, long loggedAtMillis, String to) {
  private static final int MILLIS_PER_SECOND = 1000;

  /** From a {@code moveChunk.commit} entry. */
  public static LoggedMove of(BsonDocument entry) {
    BsonDocument details = entry.getDocument("details");
    return new LoggedMove(
        entry.getString("ns").getValue(),
        KeyRange.of(details),
        entry.getDateTime("time").getValue(),
        details.getString("to").getValue());
  }

  /** The owners that the moves made, where the chunks' histories no longer reach back that far. */
  static List<CatalogEntry.Ownership> forgottenIn(Snapshot snapshot, List<LoggedMove> moves) {
    Map<String, List<LoggedMove>> byNamespace =
        moves.stream().collect(Collectors.groupingBy(LoggedMove::namespace));
    List<CatalogEntry.Ownership> forgotten = new ArrayList<>();
    for (CatalogEntry.Layout layout : snapshot.layouts()) {
      List<LoggedMove> own = byNamespace.get(layout.namespace());
      if (own != null) {
        NavigableMap<KeyValue, Chunk> chunks = new TreeMap<>();
        snapshot.chunksOf(layout).forEach(chunk -> chunks.put(chunk.range().min(), chunk));
        own.stream()
            // An earlier one may be of another collection of that name.
            .filter(move -> move.since().isAfter(layout.since()))
            .flatMap(move -> move.forgottenBy(chunks))
            .forEach(forgotten::add);
      }
    }
    return forgotten;
  }

  private Stream<CatalogEntry.Ownership> forgottenBy(NavigableMap<KeyValue, Chunk> chunks) {
    return chunks.subMap(chunks.floorKey(range.min()), range.max()).values().stream()
        .filter(chunk -> chunk.history().stream().allMatch(owner -> owner.since().isAfter(since())))
        .map(
            chunk ->
                new CatalogEntry.Ownership(chunk.uuid(), range.within(chunk.range()), since(), to));
  }

  /**
   * At the very end of the logged second, and in logged order. That is never before the real time,
   * so an exact entry from before the outage still decides.
   */
  private ClusterTime since() {
    return ClusterTime.of(
        loggedAtMillis / MILLIS_PER_SECOND,
        Integer.MAX_VALUE - MILLIS_PER_SECOND + loggedAtMillis % MILLIS_PER_SECOND);
  }
}
