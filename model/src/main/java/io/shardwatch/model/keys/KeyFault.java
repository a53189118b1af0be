package io.shardwatch.model.keys;

import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.Symptom;
import java.util.Optional;

/** Something wrong with a collection's current key, which no placement of its ranges mends. */
public sealed interface KeyFault {
  /** Whether another key could mend it at all, whatever a sample suggests. */
  default boolean mayBeCuredBy(KeyPattern key, KeyPattern current) {
    return !current.fields().containsAll(key.fields());
  }

  /** One value, given after hashing, takes too many writes or holds too much data. */
  record Indivisible(KeyValue position) implements KeyFault {}

  /**
   * @param field the index of the field that rises or falls
   */
  record Moving(int field) implements KeyFault {
    @Override
    public boolean mayBeCuredBy(KeyPattern key, KeyPattern current) {
      return current.sharedFields(key) <= field;
    }
  }

  /**
   * Each new value starts on one shard, whether it is hashed or has further fields behind it.
   *
   * @param field the index of the field whose busy value gives way to the next
   */
  record HandsOver(int field) implements KeyFault {
    @Override
    public boolean mayBeCuredBy(KeyPattern key, KeyPattern current) {
      return key.size() <= field
          || !key.fields().subList(0, field + 1).equals(current.fields().subList(0, field + 1));
    }
  }

  record Coarse() implements KeyFault {}

  static KeyFault of(Edge edge) {
    int field = edge.prefix().size();
    return edge.handsOver() ? new HandsOver(field) : new Moving(field);
  }

  /** Empty for flagged chunks, which may only need a split. */
  static Optional<KeyFault> behind(Symptom.OfKey symptom) {
    if (symptom instanceof Symptom.HotKey hot) {
      return Optional.of(new Indivisible(hot.key().positionOfKept(hot.value())));
    }
    if (symptom instanceof Symptom.GrowingValue growing) {
      return Optional.of(new Indivisible(growing.key().positionOfKept(growing.value())));
    }
    if (symptom instanceof Symptom.LargeValue large) {
      return Optional.of(new Indivisible(large.key().positionOfKept(large.value())));
    }
    if (symptom instanceof Symptom.MovingEdge moving) {
      return Optional.of(of(moving.edge()));
    }
    return symptom instanceof Symptom.FewValues ? Optional.of(new Coarse()) : Optional.empty();
  }
}
