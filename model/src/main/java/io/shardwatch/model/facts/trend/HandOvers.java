package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.key.BsonOrder;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the fields whose busy value gives way to the next, as a day or a batch number does. Each
 * new value starts on one shard, so neither a hash nor a further field spreads its writes.
 */
public record HandOvers(Timeline timeline, Precedent precedent) {
  /** Less than this can be chance. */
  private static final double MIN_COVERAGE = 0.1;

  private static final int MIN_ROWS = 30;

  /** The present period steps back only for late writers. Unrelated dates do half of the time. */
  private static final double MAX_STEPS_BACK = 0.1;

  /** Reading a form is slow, and this many rows all but surely show one that has the coverage. */
  private static final int PROBES = 100;

  /** No row is in two of them. */
  public List<Front> find() {
    List<Front> fronts = new ArrayList<>();
    List<Integer> open = IntStream.range(0, timeline.size()).boxed().toList();
    for (int field = 0; field < timeline.key().size(); field++) {
      List<Integer> left = new ArrayList<>();
      for (List<Integer> siblings : timeline.byPrefix(open, field)) {
        if (isEnough(siblings)) {
          Succession found = among(siblings, field).orElse(null);
          Set<Integer> taken = new HashSet<>();
          if (found != null) {
            fronts.add(toFront(found, field));
            taken.addAll(found.indexes());
          }
          siblings.stream().filter(index -> !taken.contains(index)).forEach(left::add);
        }
      }
      open = left;
    }
    return fronts;
  }

  private Optional<Succession> among(List<Integer> siblings, int field) {
    Collection<List<Integer>> values = timeline.byPrefix(siblings, field + 1);
    List<List<Integer>> heavy =
        values.stream().filter(rows -> timeline.shareOf(rows) >= timeline.limit()).toList();
    return Stream.of(
            dated(siblings, field),
            of(
                heavy.stream().filter(rows -> isDated(rows.get(rows.size() - 1), field)).toList(),
                Direction.RISING),
            new Turns(timeline, field).among(values))
        .flatMap(Optional::stream)
        .filter(found -> isEnough(found.indexes()))
        .max(Comparator.comparingDouble(Succession::share))
        .or(() -> foretold(heavy, field));
  }

  /** This needs no repeats, so it also works where a sample has one row for several days. */
  private Optional<Succession> dated(List<Integer> siblings, int field) {
    int stride = Math.max(1, siblings.size() / PROBES);
    if (IntStream.range(0, siblings.size() / stride)
        .noneMatch(i -> isDated(siblings.get(i * stride), field))) {
      return Optional.empty();
    }
    List<Integer> dated = siblings.stream().filter(index -> isDated(index, field)).toList();
    long stepsBack =
        IntStream.range(1, dated.size())
            .filter(
                i ->
                    BsonOrder.compare(
                            timeline.valueOf(dated.get(i), field),
                            timeline.valueOf(dated.get(i - 1), field))
                        < 0)
            .count();
    return stepsBack <= MAX_STEPS_BACK * dated.size()
        ? Optional.of(new Succession(dated, timeline.shareOf(dated), Direction.RISING))
        : Optional.empty();
  }

  private Optional<Succession> foretold(List<List<Integer>> heavy, int field) {
    return of(heavy, Direction.NONE)
        .filter(found -> isEnough(found.indexes()))
        .map(
            found ->
                new Succession(
                    found.indexes(), timeline.shareOf(found.indexes()), found.direction()))
        .filter(found -> precedent.handsOver(timeline.key(), field, rowsOf(found), found.share()));
  }

  private Optional<Succession> of(List<List<Integer>> values, Direction direction) {
    return values.stream()
        .max(Comparator.comparingInt(List::size))
        .map(
            heaviest ->
                new Succession(
                    values.stream().flatMap(List::stream).sorted().toList(),
                    timeline.shareOf(heaviest),
                    direction));
  }

  private boolean isDated(int index, int field) {
    return Periods.names(timeline.valueOf(index, field), timeline.secondOf(index));
  }

  private boolean isEnough(List<Integer> rows) {
    return rows.size() >= MIN_ROWS && timeline.shareOf(rows) >= MIN_COVERAGE;
  }

  private Front toFront(Succession found, int field) {
    List<Row> rows = rowsOf(found);
    Row head = rows.get(rows.size() - 1);
    return new Front(
        new Edge(Direction.NONE, found.share(), head.key().prefix(field), head.shard()),
        field == timeline.key().hashedField() ? Direction.NONE : found.direction(),
        rows,
        head);
  }

  private List<Row> rowsOf(Succession found) {
    return found.indexes().stream().map(timeline.rows()::get).toList();
  }
}
