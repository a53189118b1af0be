package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.summary.sketch.Row;
import java.util.List;

/** What is known from before a sample, which may itself hold only the present value of many. */
@FunctionalInterface
public interface Precedent {
  Precedent NONE = (key, field, rows, share) -> false;

  /**
   * Whether the heavy values of a field are known to be the latest of a hand-over.
   *
   * @param rows theirs, in time order, which agree in the fields before that one
   * @param share of the sample that those are
   */
  boolean handsOver(KeyPattern key, int field, List<Row> rows, double share);

  default Precedent or(Precedent other) {
    return (key, field, rows, share) ->
        handsOver(key, field, rows, share) || other.handsOver(key, field, rows, share);
  }
}
