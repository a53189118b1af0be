package io.shardwatch.model.state;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Immutable values under sorted text keys. */
public interface Shelf<V> {

  @Nullable V get(String key);

  void put(String key, V value);

  void delete(String key);

  /** The first keys that start with the prefix, in order. */
  List<String> keys(String prefix, int limit);

  default List<String> keys(String prefix) {
    return keys(prefix, Integer.MAX_VALUE);
  }

  /** Without any that another thread deletes meanwhile. */
  default List<V> values(String prefix) {
    return keys(prefix).stream().map(this::get).filter(Objects::nonNull).toList();
  }

  default void merge(String key, V value, BinaryOperator<V> combine) {
    V old = get(key);
    put(key, old == null ? value : combine.apply(old, value));
  }

  /** Without any that another thread deletes meanwhile. */
  default Map<String, V> toMap() {
    Map<String, V> all = new TreeMap<>();
    keys("").forEach(key -> all.compute(key, (same, none) -> get(key)));
    return all;
  }

  /** Leaves it with just those values. */
  default void setTo(Map<String, V> values) {
    values.forEach(this::put);
    keys("").stream().filter(key -> !values.containsKey(key)).forEach(this::delete);
  }
}
