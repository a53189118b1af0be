package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.NextValue;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.BsonMaxKey;

/** The keys from {@code min} up to, but without, {@code max}. */
public record KeyRange(KeyValue min, KeyValue max) {
  public static final KeyRange ALL = new KeyRange(KeyValue.LOWEST, KeyValue.of(new BsonMaxKey()));

  public static KeyRange of(BsonDocument bounds) {
    return new KeyRange(
        KeyValue.ofBound(bounds.getDocument("min")), KeyValue.ofBound(bounds.getDocument("max")));
  }

  /** The range that holds one position alone; empty for a type that has no next value. */
  public static Optional<KeyRange> only(KeyValue position) {
    int last = position.size() - 1;
    return NextValue.after(position.field(last))
        .map(next -> new KeyRange(position, position.with(last, next)));
  }

  public boolean contains(KeyValue position) {
    return min.compareTo(position) <= 0 && (position.compareTo(max) < 0 || max.isHighest());
  }

  /** The part that both ranges have. They must overlap. */
  KeyRange within(KeyRange other) {
    return new KeyRange(
        min.compareTo(other.min) > 0 ? min : other.min,
        !max.isHighest() && (other.max.isHighest() || max.compareTo(other.max) < 0)
            ? max
            : other.max);
  }

  /** Whether the ranges cover every key exactly once. */
  public static boolean tile(Collection<KeyRange> ranges) {
    KeyValue reached = KeyValue.LOWEST;
    for (KeyRange range : ranges.stream().sorted(Comparator.comparing(KeyRange::min)).toList()) {
      if (!range.min.equals(reached) || range.min.compareTo(range.max) >= 0) {
        return false;
      }
      reached = range.max;
    }
    return reached.isHighest();
  }
}
