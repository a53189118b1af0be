package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An edge with the sampled writes that followed it.
 *
 * @param direction which way it moves through the key space, which a hand-over may also have
 * @param rows for a hand-over, those of all its values, also where several were busy at once
 * @param head where it is now
 */
public record Front(Edge edge, Direction direction, List<Row> rows, Row head) {
  /** As another run of the same edge. */
  Front plus(Front other) {
    return new Front(
        new Edge(direction, edge.share() + other.edge.share(), edge.prefix(), edge.shard()),
        direction,
        Stream.concat(rows.stream(), other.rows.stream()).toList(),
        head);
  }

  /** Of a hand-over: the values that have had a turn. */
  public Set<KeyValue> values() {
    return rows.stream().map(this::valueOf).collect(Collectors.toSet());
  }

  /** Of a hand-over: the prefix of a row's key that ends in the field that hands over. */
  public KeyValue valueOf(Row row) {
    return row.key().prefix(edge.prefix().size() + 1);
  }
}
