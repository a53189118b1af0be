package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.facts.trend.EdgeFinder;
import io.shardwatch.model.facts.trend.Front;
import io.shardwatch.model.facts.trend.HandOvers;
import io.shardwatch.model.facts.trend.Precedent;
import io.shardwatch.model.facts.trend.Timeline;
import io.shardwatch.model.facts.trend.Trend;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * One key's view of some writes. A key that was not tracked itself is worked out from one that was,
 * if that one's fields and {@code _id} include its own.
 *
 * @param steps the tracked key's sketches, oldest first
 * @param source those merged
 */
public record KeyEvidence(KeyPattern pattern, List<KeySketch> steps, KeySketch source) {
  private static final String ID = "_id";

  /** From at least one sketch. */
  public static KeyEvidence tracked(List<KeySketch> steps) {
    KeySketch merged = KeySketch.merge(steps);
    return new KeyEvidence(merged.pattern(), KeySketch.ofNewestKey(steps), merged);
  }

  /** Empty if no tracked key shows its fields. */
  public static Optional<KeyEvidence> of(KeyPattern pattern, List<KeyEvidence> tracked) {
    return from(pattern, pattern.fields(), tracked);
  }

  /**
   * Like {@link #of}, but the hashed field need not have been seen. Each document is then taken to
   * have a value of its own in it, for which its {@code _id} stands in.
   */
  public static Optional<KeyEvidence> assuming(KeyPattern pattern, List<KeyEvidence> tracked) {
    return of(pattern, tracked)
        .or(
            () ->
                from(
                    pattern,
                    IntStream.range(0, pattern.size())
                        .filter(i -> i != pattern.hashedField())
                        .mapToObj(pattern.fields()::get)
                        .toList(),
                    tracked));
  }

  private static Optional<KeyEvidence> from(
      KeyPattern pattern, List<String> needed, List<KeyEvidence> tracked) {
    return tracked.stream()
        .filter(other -> other.pattern.withId().fields().containsAll(needed))
        .max(
            Comparator.<KeyEvidence, Boolean>comparing(other -> other.pattern.equals(pattern))
                .thenComparingLong(KeyEvidence::writes)
                .thenComparing(other -> other.pattern.fields().equals(pattern.fields())))
        .map(other -> new KeyEvidence(pattern, other.steps, other.source));
  }

  public long writes() {
    return source.writes();
  }

  /** Whether the hashed field was not seen, and {@code _id} stands in for it. */
  public boolean isAssumed() {
    return !source.pattern().reveals(pattern);
  }

  /** Whether it is of documents, which have only ranks for times, and not of writes. */
  public boolean isOfDocuments() {
    return source.insertSample().rows().stream().anyMatch(row -> row.time().seconds() == 0);
  }

  /** Whether its values come from the sample alone. */
  public boolean isEstimated() {
    return countedLevel().isEmpty();
  }

  /**
   * @param rate the exact writes per second
   */
  public KeyProfile profile(double rate, Trend trend) {
    return pattern.equals(source.pattern())
        ? countedProfile(rate, trend.edge())
        : derivedProfile(rate, trend.edge());
  }

  /**
   * @param limit the share of the inserts that one value or edge may take
   */
  public Trend trend(double limit, Precedent precedent) {
    return Trend.of(timelineOf(source.insertSample(), source.inserts(), limit), precedent);
  }

  /** The edges that updates, replaces or deletes follow. Each has its share of those writes. */
  public List<Front> sweeps() {
    return EdgeFinder.frontsIn(timelineOf(source.otherSample(), writes() - source.inserts(), 1));
  }

  /** The share of all writes that go to values which are busy only in turn, a few at a time. */
  public double passingShare(double limit, Precedent precedent) {
    return Stream.of(
                timelineOf(source.insertSample(), source.inserts(), limit),
                timelineOf(source.otherSample(), writes() - source.inserts(), limit))
            .mapToDouble(
                timeline ->
                    timeline.writesPerRow()
                        * new HandOvers(timeline, precedent)
                            .find().stream().mapToInt(front -> front.rows().size()).sum())
            .sum()
        / writes();
  }

  /** With each row on the shard that holds its key now. A key that was cut short stays put. */
  public KeyEvidence placedBy(Placement placement) {
    UnaryOperator<Row> placed =
        row -> {
          KeyValue position = pattern.positionOfKept(rekeyed(row).key());
          return Abbreviation.isCut(position) && !row.shard().equals(Route.NOWHERE)
              ? row
              : row.on(placement.shardAt(position));
        };
    return new KeyEvidence(
        pattern,
        steps,
        source.with(
            source.since(), source.insertSample().map(placed), source.otherSample().map(placed)));
  }

  /** In time order, with rows under this key. It is worked out anew at each call. */
  public List<Point> sample() {
    return Point.in(source).stream()
        .map(point -> pattern.equals(source.pattern()) ? point : rekeyed(point))
        .sorted(
            Comparator.<Point, ClusterTime>comparing(point -> point.row().time())
                .thenComparingLong(point -> point.row().draw()))
        .toList();
  }

  /** The largest share of the inserted bytes that one value with several documents holds. */
  public double largestByteShare() {
    return countedLevel()
        .map(level -> CountedValues.largestByteShare(level.frequent()))
        .orElseGet(() -> SampledValues.largestByteShare(sample()));
  }

  public KeySketch.FieldCounts countsOf(String field) {
    int index = source.pattern().fields().indexOf(field);
    return index < 0 ? KeySketch.FieldCounts.NONE : source.fields().get(index);
  }

  private KeyProfile countedProfile(double rate, @Nullable Edge edge) {
    List<Row> rows = rows();
    long values = source.insertedValues().estimate();
    Long newValues = CountedValues.newValues(steps, source.inserts(), values);
    // An export is all one step, so only its sample can tell earlier from later.
    boolean longSample = source.insertSample().rows().size() > RowSample.CAPACITY;
    return new KeyProfile(
        pattern,
        writes(),
        rate,
        source.levels().stream().map(level -> CountedValues.level(level, rows)).toList(),
        new KeyProfile.Inserts(
            source.inserts(),
            values,
            newValues == null && longSample
                ? Long.valueOf(SampledValues.newValues(insertsIn(sample())))
                : newValues,
            edge));
  }

  private KeyProfile derivedProfile(double rate, @Nullable Edge edge) {
    List<Point> sample = sample();
    List<Point> inserts = insertsIn(sample);
    KeyProfile.Level whole =
        countedLevel()
            .map(level -> CountedValues.level(level, rows()))
            .orElseGet(
                () ->
                    new KeyProfile.Level(
                        pattern.size(), SampledValues.distinct(sample), SampledValues.top(sample)));
    return new KeyProfile(
        pattern,
        writes(),
        rate,
        List.of(whole),
        new KeyProfile.Inserts(
            source.inserts(),
            SampledValues.distinct(inserts),
            SampledValues.newValues(inserts),
            edge));
  }

  private Optional<KeySketch.Level> countedLevel() {
    return source.levels().stream()
        .filter(
            level -> source.pattern().fields().subList(0, level.fields()).equals(pattern.fields()))
        .findFirst();
  }

  private Timeline timelineOf(RowSample sample, long writes, double limit) {
    RowSample keyed = pattern.equals(source.pattern()) ? sample : sample.map(this::rekeyed);
    return Timeline.of(pattern, keyed.rows(), writes, limit);
  }

  private Point rekeyed(Point point) {
    Row row = rekeyed(point.row());
    return new Point(pattern.positionOfKept(row.key()), row, point.writes());
  }

  private Row rekeyed(Row row) {
    if (pattern.equals(source.pattern())) {
      return row;
    }
    BsonDocument known = source.pattern().label(row.key()).append(ID, row.id().field(0));
    if (isAssumed()) {
      known.put(pattern.fields().get(pattern.hashedField()), row.id().field(0));
    }
    return row.withKey(pattern.valueIn(known));
  }

  private List<Row> rows() {
    return Stream.concat(
            source.insertSample().rows().stream(), source.otherSample().rows().stream())
        .toList();
  }

  private static List<Point> insertsIn(List<Point> sample) {
    return sample.stream().filter(Point::isInsert).toList();
  }
}
