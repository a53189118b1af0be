package io.shardwatch.model.facts.evidence;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.DistinctCount;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * The sampled writes on which all of a collection's keys are judged, with every field that any
 * sketch has of them. Sketches draw the same writes, so their rows can be joined.
 *
 * <p>An update's event has only the shard key and {@code _id}. For its other fields, it takes those
 * of an inserted document with the same key value.
 *
 * @param all as if one key had every field
 * @param counted the tracked keys that have seen every one of the writes
 * @param coverage by field, the share of the writes that show it themselves
 */
public record WriteTable(KeyEvidence all, List<KeyEvidence> counted, Map<String, Double> coverage) {
  /** Fewer inserts say too little of a field to speak for the other writes. */
  private static final int MIN_ROWS = 100;

  /** A field with this many values in so many documents is taken to differ in each. */
  private static final double OWN_VALUES = 0.99;

  /**
   * Empty without writes.
   *
   * @param current the shard key, which every write shows
   */
  public static Optional<WriteTable> of(List<KeyEvidence> tracked, @Nullable KeyPattern current) {
    return tracked.stream()
        .max(
            Comparator.<KeyEvidence, Boolean>comparing(key -> key.pattern().equals(current))
                .thenComparing(key -> !key.isEstimated())
                .thenComparingLong(KeyEvidence::writes))
        .map(base -> joined(base, tracked));
  }

  /** Fields that no write shows are among its {@link KeyEvidence#unseen}. */
  public KeyEvidence under(KeyPattern key) {
    return KeyEvidence.of(key, counted).orElseGet(() -> all.under(key));
  }

  /** With {@code _id}, if the documents have one. */
  public List<String> fields() {
    boolean ids = all.rows().stream().anyMatch(row -> !row.id().field(0).isNull());
    return all.pattern().withId().fields().stream()
        .filter(field -> ids || !field.equals("_id"))
        .toList();
  }

  public double coverageOf(KeyPattern key) {
    return key.fields().stream()
        .mapToDouble(field -> field.equals("_id") ? 1 : coverage.getOrDefault(field, 0.0))
        .min()
        .orElse(0);
  }

  /** With at most that many rows, of which inserts and other writes each have a fair part. */
  public WriteTable thinnedTo(int rows) {
    RowSample inserts = all.source().insertSample();
    RowSample others = all.source().otherSample();
    return new WriteTable(
        all.with(
            inserts.trimmedTo(Math.max(rows / 2, rows - others.rows().size())),
            others.trimmedTo(Math.max(rows / 2, rows - inserts.rows().size()))),
        List.of(),
        coverage);
  }

  private static WriteTable joined(KeyEvidence base, List<KeyEvidence> tracked) {
    Map<String, Double> coverage = new HashMap<>();
    base.pattern().fields().forEach(field -> coverage.put(field, 1.0));
    KeyEvidence all = base;
    for (KeyEvidence other : tracked) {
      List<String> fields =
          other.pattern().fields().stream()
              .filter(field -> !field.equals("_id") && !coverage.containsKey(field))
              .toList();

      if (!fields.isEmpty() && showsEnough(all, other)) {
        fields.forEach(
            field -> coverage.put(field, Math.min(1, (double) other.writes() / base.writes())));
        all = withFields(all, base.pattern().size(), other.under(new KeyPattern(fields, -1)));
      }
    }
    return new WriteTable(
        all,
        tracked.stream()
            .filter(key -> key.writes() == base.writes() && !key.isEstimated())
            .toList(),
        coverage);
  }

  /** A key that is no longer tracked would cut all the later inserts out of the table. */
  private static boolean showsEnough(KeyEvidence table, KeyEvidence other) {
    Set<Long> draws = other.rows().stream().map(Row::draw).collect(Collectors.toSet());
    List<Row> inserts =
        Sorting.by(table.source().insertSample().rows(), row -> row.time().packed());
    List<Row> latest = inserts.subList(inserts.size() * 9 / 10, inserts.size());
    return table.rows().stream().filter(row -> draws.contains(row.draw())).count()
            >= Math.max(1, Math.min(MIN_ROWS, table.rows().size()))
        && (latest.isEmpty() || latest.stream().anyMatch(row -> draws.contains(row.draw())));
  }

  /** Inserts that the other sketch has not drawn are left out, which keeps the sample uniform. */
  private static KeyEvidence withFields(KeyEvidence table, int keyFields, KeyEvidence other) {
    Map<Long, KeyValue> shown = new HashMap<>();
    other.rows().forEach(row -> shown.put(row.draw(), row.key()));
    KeySketch source = table.source();
    List<Row> inserts =
        source.insertSample().rows().stream().filter(row -> shown.containsKey(row.draw())).toList();
    List<Row> lenders = table.rows().stream().filter(row -> shown.containsKey(row.draw())).toList();
    List<Function<Row, BsonValue>> borrowed =
        IntStream.range(0, source.otherSample().rows().isEmpty() ? 0 : other.pattern().size())
            .mapToObj(
                field ->
                    lender(
                        lenders,
                        keyFields,
                        row -> requireNonNull(shown.get(row.draw())).field(field)))
            .toList();
    UnaryOperator<Row> wider =
        row ->
            row.withKey(
                row.key()
                    .concat(
                        shown.containsKey(row.draw())
                            ? requireNonNull(shown.get(row.draw()))
                            : KeyValue.of(
                                borrowed.stream()
                                    .map(field -> field.apply(row))
                                    .toArray(BsonValue[]::new))));
    var pattern =
        new KeyPattern(
            Stream.concat(table.pattern().fields().stream(), other.pattern().fields().stream())
                .toList(),
            -1);
    return new KeyEvidence(
        List.of(),
        new KeySketch(
            pattern,
            source.since(),
            List.of(
                KeySketch.Level.uncounted(
                    pattern.size(), source.writes(), source.wholeKey().frequent().insertedBytes())),
            source.inserts(),
            DistinctCount.NONE,
            new RowSample(source.insertSample().cutoff(), inserts).map(wider),
            source.otherSample().map(wider),
            Stream.concat(source.fields().stream(), other.source().fields().stream()).toList()),
        List.of());
  }

  /**
   * Each document keeps its lender. A key value without inserts has one lender for all its
   * documents, since nothing shows that the field divides them.
   */
  private static Function<Row, BsonValue> lender(
      List<Row> lenders, int keyFields, Function<Row, BsonValue> value) {
    boolean differs = lenders.stream().map(value).distinct().count() >= OWN_VALUES * lenders.size();
    Map<KeyValue, List<Row>> byKey =
        lenders.stream().collect(Collectors.groupingBy(row -> row.key().prefix(keyFields)));
    return row -> {
      KeyValue key = row.key().prefix(keyFields);
      List<Row> alike = differs ? lenders : byKey.getOrDefault(key, lenders);
      long pick = (differs || byKey.containsKey(key) ? row.id() : key).fingerprint();
      return value.apply(alike.get(Math.floorMod(pick, alike.size())));
    };
  }
}
