package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Plays MongoDB's balancer to its end. That first empties the shards that may not hold a range.
 * Then, within each zone, it takes the lowest keys of the fullest shard to the emptiest, about a
 * chunk size at a time.
 */
final class Settling {
  private final Balancer balancer;
  private final List<Piece> pieces;
  private final Map<String, Double> bytes;

  /** By zone and shard, the indexes of the pieces that can move. */
  private final Map<Optional<String>, Map<String, NavigableSet<Integer>>> held =
      new LinkedHashMap<>();

  private Settling(Balancer balancer, KeySpace start) {
    this.balancer = balancer;
    pieces = new ArrayList<>(start.pieces());
    bytes = start.bytes();
  }

  static KeySpace of(KeySpace start, Balancer balancer) {
    var settling = new Settling(balancer, start);
    for (int index = 0; index < start.pieces().size(); index++) {
      settling.admit(index);
    }
    // Zones can share shards, and so hand data back and forth for ever.
    boolean moved = true;
    for (int round = 0; moved && round < 4 * start.pieces().size(); round++) {
      moved = false;
      for (Optional<String> zone : settling.held.keySet()) {
        moved |= settling.migrateIn(zone);
      }
    }
    return new KeySpace(settling.pieces, start.weights());
  }

  private void admit(int index) {
    Piece piece = pieces.get(index);
    List<String> allowed = balancer.shape().shardsIn(piece.zone());
    if (piece.movable() && !allowed.isEmpty()) {
      place(
          index,
          allowed.contains(piece.shard()) ? piece.shard() : Collections.min(allowed, bySize()));
    }
  }

  private boolean migrateIn(Optional<String> zone) {
    Map<String, NavigableSet<Integer>> holders = requireNonNull(held.get(zone));
    Map.Entry<String, NavigableSet<Integer>> from =
        holders.entrySet().stream()
            .filter(shard -> !shard.getValue().isEmpty())
            .max(Map.Entry.comparingByKey(bySize()))
            .orElseThrow();
    String to = Collections.min(balancer.shape().shardsIn(zone.orElse(null)), bySize());
    double gap = sizeOf(from.getKey()) - sizeOf(to);
    double sent = 0;
    boolean moved = false;
    while (gap >= Balancer.ACTS_AT * balancer.chunkBytes() && !from.getValue().isEmpty()) {
      double more = pieces.get(from.getValue().first()).bytes();
      // One sampled document can stand for many chunks, and must not turn the gap round.
      if (sent + more >= gap || (sent > 0 && sent + more > balancer.chunkBytes())) {
        break;
      }
      place(requireNonNull(from.getValue().pollFirst()), to);
      sent += more;
      moved = true;
    }
    return moved;
  }

  private void place(int index, String shard) {
    Piece piece = pieces.get(index);
    bytes.merge(piece.shard(), -piece.bytes(), Double::sum);
    bytes.merge(shard, piece.bytes(), Double::sum);
    pieces.set(index, piece.on(shard, false));
    held.computeIfAbsent(Optional.ofNullable(piece.zone()), zone -> new TreeMap<>())
        .computeIfAbsent(shard, id -> new TreeSet<>())
        .add(index);
  }

  private Comparator<String> bySize() {
    return Comparator.comparingDouble(this::sizeOf);
  }

  private double sizeOf(String shard) {
    return bytes.getOrDefault(shard, 0.0);
  }
}
