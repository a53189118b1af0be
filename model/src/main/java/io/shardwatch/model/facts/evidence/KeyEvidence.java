package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.Sorting;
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
import io.shardwatch.model.summary.sketch.DistinctCount;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * One key's view of some writes.
 *
 * @param steps its own sketches, oldest first; none if it is worked out from other keys' fields
 * @param source those merged, or what stands for them
 * @param unseen its fields that no write shows, for which the document's {@code _id} stands in
 */
public record KeyEvidence(List<KeySketch> steps, KeySketch source, List<String> unseen) {
  private static final String ID = "_id";

  /** From at least one sketch. */
  public static KeyEvidence tracked(List<KeySketch> steps) {
    return new KeyEvidence(KeySketch.ofNewestKey(steps), KeySketch.merge(steps), List.of());
  }

  /** Empty unless one tracked key's fields and {@code _id} include its own. */
  public static Optional<KeyEvidence> of(KeyPattern pattern, List<KeyEvidence> tracked) {
    return tracked.stream()
        .filter(other -> other.pattern().reveals(pattern))
        .max(
            Comparator.<KeyEvidence, Boolean>comparing(other -> other.pattern().equals(pattern))
                .thenComparingLong(KeyEvidence::writes)
                .thenComparing(other -> other.pattern().fields().equals(pattern.fields())))
        .map(other -> other.under(pattern));
  }

  /** The same writes under another key. */
  public KeyEvidence under(KeyPattern key) {
    if (key.equals(pattern())) {
      return this;
    }
    List<String> own = pattern().fields();
    int[] places = key.fields().stream().mapToInt(own::indexOf).toArray();
    UnaryOperator<Row> rekeyed =
        row ->
            row.withKey(
                KeyValue.of(
                    Arrays.stream(places)
                        .mapToObj(place -> place < 0 ? row.id().field(0) : row.key().field(place))
                        .toArray(BsonValue[]::new)));
    KeySketch.Level level =
        source.levels().stream()
            .filter(counted -> own.subList(0, counted.fields()).equals(key.fields()))
            .findFirst()
            .orElseGet(
                () ->
                    KeySketch.Level.uncounted(
                        key.size(), writes(), source.wholeKey().frequent().insertedBytes()));
    return new KeyEvidence(
        List.of(),
        new KeySketch(
            key,
            source.since(),
            List.of(level),
            source.inserts(),
            DistinctCount.NONE,
            source.insertSample().map(rekeyed),
            source.otherSample().map(rekeyed),
            key.fields().stream().map(this::countsOf).toList()),
        key.fields().stream().filter(field -> !field.equals(ID) && !own.contains(field)).toList());
  }

  public KeyPattern pattern() {
    return source.pattern();
  }

  public long writes() {
    return source.writes();
  }

  /** Whether ranges can be cut within its values. The hash of any value is as good as another. */
  public boolean hasKnownBounds() {
    return unseen.stream().allMatch(pattern()::hashes);
  }

  /** Whether its values come from the sample alone. */
  public boolean isEstimated() {
    return source.wholeKey().frequent().values().isEmpty();
  }

  /**
   * @param rate the exact writes per second
   */
  public KeyProfile profile(double rate, Trend trend) {
    return steps.isEmpty() || isEstimated()
        ? derivedProfile(rate, trend.edge())
        : countedProfile(rate, trend.edge());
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
          KeyValue position = pattern().positionOfKept(row.key());
          return Abbreviation.isCut(position) && !row.shard().equals(Route.NOWHERE)
              ? row
              : row.on(placement.shardAt(position));
        };
    return with(source.insertSample().map(placed), source.otherSample().map(placed));
  }

  public KeyEvidence with(RowSample inserts, RowSample others) {
    return new KeyEvidence(steps, source.with(source.since(), inserts, others), unseen);
  }

  /** In time order. It is worked out anew at each call. */
  public List<Point> sample() {
    return Sorting.by(
        Point.in(source),
        point -> point.row().time().packed(),
        Comparator.comparingLong(point -> point.row().draw()));
  }

  /**
   * The same, weighted so that the heavy values of the key's first field have their exact counts.
   */
  public List<Point> countedSample() {
    return CountedValues.corrected(sample(), source.levels().get(0));
  }

  /** The largest share of the inserted bytes that one value with several documents holds. */
  public double largestByteShare() {
    return isEstimated()
        ? SampledValues.largestByteShare(sample())
        : CountedValues.largestByteShare(source.wholeKey().frequent());
  }

  /** An {@code _id} that is no field of the key is counted in the sample alone. */
  public KeySketch.FieldCounts countsOf(String field) {
    int index = pattern().fields().indexOf(field);
    if (index >= 0) {
      return source.fields().get(index);
    }
    return rows().stream()
        .filter(row -> field.equals(ID))
        .map(row -> KeySketch.FieldCounts.of(row.id().field(0)))
        .reduce(KeySketch.FieldCounts.NONE, KeySketch.FieldCounts::plus);
  }

  public List<Row> rows() {
    return Stream.concat(
            source.insertSample().rows().stream(), source.otherSample().rows().stream())
        .toList();
  }

  private KeyProfile countedProfile(double rate, @Nullable Edge edge) {
    List<Row> rows = rows();
    long values = source.insertedValues().estimate();
    Long newValues = CountedValues.newValues(steps, source.inserts(), values);
    // An export is all one step, so only its sample can tell earlier from later.
    boolean longSample = source.insertSample().rows().size() > RowSample.CAPACITY;
    return new KeyProfile(
        pattern(),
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
        isEstimated()
            ? new KeyProfile.Level(
                pattern().size(), SampledValues.distinct(sample), SampledValues.top(sample))
            : CountedValues.level(source.wholeKey(), rows());
    return new KeyProfile(
        pattern(),
        writes(),
        rate,
        List.of(whole),
        new KeyProfile.Inserts(
            source.inserts(),
            inserts.size() == sample.size() && isEstimated()
                ? whole.distinct()
                : SampledValues.distinct(inserts),
            SampledValues.newValues(inserts),
            edge));
  }

  private Timeline timelineOf(RowSample sample, long writes, double limit) {
    return Timeline.of(pattern(), sample.rows(), writes, limit);
  }

  private static List<Point> insertsIn(List<Point> sample) {
    return sample.stream().filter(Point::isInsert).toList();
  }
}
