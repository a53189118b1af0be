package io.shardwatch.model.review;

import io.shardwatch.model.Figures;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.review.Review.Check;
import io.shardwatch.model.review.Review.Result;
import io.shardwatch.model.routing.CollectionDetails;
import io.shardwatch.model.routing.CollectionDetails.Index;
import io.shardwatch.model.sketch.KeySketch.FieldCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** What MongoDB itself would refuse or suffer under a key. */
record Checks(
    Subject subject,
    KeyEvidence evidence,
    List<CollectionDetails.Query> queries,
    List<Review.Reach> reaches) {
  private static final String NO_INDEXES = "The indexes are not known.";

  List<Check> all() {
    KeyPattern key = evidence.pattern();
    List<Check> checks =
        new ArrayList<>(
            List.of(
                supportingIndex(),
                uniqueIndexes(),
                byField(
                    "Arrays",
                    key.fields(),
                    FieldCounts::arrays,
                    Result.BLOCKS,
                    "is an array in %s, and a shard key cannot hold one"),
                byField(
                    "Missing fields",
                    key.fields(),
                    FieldCounts::missing,
                    Result.WARNING,
                    "is missing or null in %s, which all share one value"),
                byField(
                    "Floats under a hash",
                    key.hashedField() < 0
                        ? List.of()
                        : List.of(key.fields().get(key.hashedField())),
                    FieldCounts::fractions,
                    Result.BLOCKS,
                    "has a fraction in %s, which hashing drops"),
                byField(
                    "Key updates",
                    key.fields(),
                    FieldCounts::updates,
                    Result.WARNING,
                    "is changed by %s; each then needs the whole key in its filter, and may cross"
                        + " shards"),
                writeFilters()));
    if (!subject.storage().zones().isEmpty()) {
      boolean fits = Zones.under(key, subject).isPresent();
      checks.add(
          new Check(
              "Zones",
              fits ? Result.OK : Result.BLOCKS,
              fits
                  ? "They carry over."
                  : "The key does not start with the fields that the zones divide."));
    }
    return checks;
  }

  static Optional<Boolean> hasSupportingIndex(Subject subject, KeyPattern key) {
    return indexesOf(subject)
        .map(
            indexes ->
                indexes.stream()
                    .anyMatch(
                        index ->
                            index.supportsAKey()
                                && startsWith(index, key)
                                && (index.hashedField() < key.size() ? index.hashedField() : -1)
                                    == key.hashedField()));
  }

  private Check supportingIndex() {
    String name = "Supporting index";
    return hasSupportingIndex(subject, evidence.pattern())
        .map(
            exists ->
                exists
                    ? new Check(name, Result.OK, "One exists.")
                    : new Check(name, Result.WARNING, "One must be built first."))
        .orElse(new Check(name, Result.NOT_CHECKED, NO_INDEXES));
  }

  private Check uniqueIndexes() {
    String name = "Unique indexes";
    return indexesOf(subject)
        .map(
            indexes ->
                indexes.stream()
                    .filter(index -> index.unique() && !startsWith(index, evidence.pattern()))
                    .findFirst()
                    .map(
                        index ->
                            new Check(
                                name,
                                Result.BLOCKS,
                                "The unique index on "
                                    + String.join(", ", index.fields())
                                    + " does not start with the key's fields."))
                    .orElse(new Check(name, Result.OK, "None is in the way.")))
        .orElse(new Check(name, Result.NOT_CHECKED, NO_INDEXES));
  }

  private Check byField(
      String name,
      List<String> fields,
      ToLongFunction<FieldCounts> count,
      Result ifAny,
      String problem) {
    List<String> found =
        fields.stream()
            .filter(field -> count.applyAsLong(evidence.countsOf(field)) > 0)
            .map(
                field -> {
                  long writes = count.applyAsLong(evidence.countsOf(field));
                  return field
                      + " "
                      + problem.formatted(
                          Figures.plural(writes, "write")
                              + " ("
                              + Figures.percent((double) writes / subject.traffic().writes())
                              + ")")
                      + '.';
                })
            .toList();
    return found.isEmpty()
        ? new Check(name, Result.OK, "None seen.")
        : new Check(name, ifAny, String.join(" ", found));
  }

  private Check writeFilters() {
    String name = "Writes without the key";
    int[] writes = IntStream.range(0, queries.size()).filter(i -> queries.get(i).write()).toArray();
    if (writes.length == 0) {
      return new Check(name, Result.NOT_CHECKED, "No filters of updates or deletes are known.");
    }
    double share =
        Review.shareOf(
            IntStream.of(writes).mapToObj(queries::get).toList(),
            IntStream.of(writes).mapToObj(reaches::get).toList(),
            Review.Reach::broadcast);
    return share == 0
        ? new Check(name, Result.OK, "Every known filter has it.")
        : new Check(
            name,
            Result.WARNING,
            Figures.percent(share)
                + " of update and delete filters lack it, and would go to every shard.");
  }

  private static Optional<List<Index>> indexesOf(Subject subject) {
    return Optional.ofNullable(subject.details()).map(CollectionDetails::indexes);
  }

  private static boolean startsWith(Index index, KeyPattern key) {
    return Collections.indexOfSubList(index.fields(), key.fields()) == 0;
  }
}
