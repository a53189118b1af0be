package io.shardwatch.model.facts.trend;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.mongo.key.BsonOrder;
import io.shardwatch.model.mongo.key.CoarseRank;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.Row;
import java.util.Arrays;
import java.util.List;
import org.bson.BsonValue;

/** A timeline's rows by their position in the key space, and among equals by their draw. */
final class KeyOrder {
  private final List<Row> rows;

  /** By index on the timeline. */
  private final KeyValue[] positions;

  /** For each place in this order, its index on the timeline. */
  private final int[] order;

  KeyOrder(Timeline timeline) {
    rows = timeline.rows();
    positions = new KeyValue[rows.size()];
    var leading = new BsonValue[rows.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = timeline.key().positionOfKept(rows.get(i).key());
      leading[i] = positions[i].field(0);
    }
    String sharedText = CoarseRank.sharedText(Arrays.asList(leading));
    var coarse = new long[rows.size()];
    Arrays.setAll(coarse, i -> CoarseRank.of(leading[i], sharedText));
    order = Sorting.order(coarse, this::compare);
  }

  int size() {
    return order.length;
  }

  Row row(int place) {
    return rows.get(order[place]);
  }

  KeyValue position(int place) {
    return positions[order[place]];
  }

  /** By place. */
  double[] keyRanks() {
    return Ranks.ofSorted(size(), place -> position(place).equals(position(place - 1)));
  }

  /** By place. */
  double[] timeRanks() {
    double[] byIndex =
        Ranks.ofSorted(size(), i -> rows.get(i).time().equals(rows.get(i - 1).time()));
    var byPlace = new double[size()];
    Arrays.setAll(byPlace, place -> byIndex[order[place]]);
    return byPlace;
  }

  /** Of the key's first field alone, by index on the timeline. */
  double[] leadingRanks() {
    return Ranks.of(
        order,
        place -> BsonOrder.compare(position(place).field(0), position(place - 1).field(0)) == 0);
  }

  private int compare(int a, int b) {
    int byPosition = positions[a].compareTo(positions[b]);
    return byPosition != 0 ? byPosition : Long.compare(rows.get(a).draw(), rows.get(b).draw());
  }
}
