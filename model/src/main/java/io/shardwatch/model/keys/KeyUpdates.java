package io.shardwatch.model.keys;

import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.List;
import java.util.stream.Stream;

/** Whether updates change a key's fields, by the change stream and by the known updates. */
public record KeyUpdates(CollectionEvidence collection, KeyPattern key) {
  /** Whether a field that the key gains is seen to change. MongoDB would refuse such updates. */
  public boolean ruleItOut() {
    return collection.newFieldsOf(key).stream().anyMatch(this::changes);
  }

  /** Whether the key gains a field while one that it keeps is seen to change. */
  public boolean needMoreFields() {
    return !collection.newFieldsOf(key).isEmpty() && mutableFields().anyMatch(this::changes);
  }

  /**
   * Whether a field that the key gains is not known to stay as it is. The stream alone never shows
   * that, since a plan sees only minutes of it, while MongoDB keeps its samples for days.
   */
  public boolean areUnknown() {
    return mutableFields().anyMatch(collection.newFieldsOf(key)::contains) && !areAllNamed();
  }

  Check check() {
    List<Check.Case> changed =
        mutableFields()
            .filter(this::changes)
            .map(
                field ->
                    new Check.Case(List.of(field), collection.updates().getOrDefault(field, 0L), 0))
            .toList();
    if (!changed.isEmpty()) {
      return new Check(
          Check.Topic.KEY_UPDATES,
          ruleItOut() ? Check.Result.BLOCKS : Check.Result.WARNING,
          changed);
    }
    return Check.passedBut(
        Check.Topic.KEY_UPDATES,
        mutableFields().filter(field -> !areAllNamed() && !isWatched(field)).toList());
  }

  private Stream<String> mutableFields() {
    return key.fields().stream().filter(field -> !KeyPattern.overlap(field, "_id"));
  }

  private boolean changes(String field) {
    return collection.updates().containsKey(field)
        || named().anyMatch(path -> KeyPattern.overlap(path, field));
  }

  /** Whether some updates are known, and each of them says which fields it changes. */
  private boolean areAllNamed() {
    return named().findAny().isPresent()
        && named().noneMatch(CollectionDetails.OTHER_FIELD::equals)
        && !hasReplacements();
  }

  private boolean isWatched(String field) {
    return collection.traffic().export() == null
        && sketches().anyMatch(sketch -> sketch.pattern().fields().contains(field))
        && !hasReplacements();
  }

  /** Their events do not say what they changed. */
  private boolean hasReplacements() {
    return sketches()
        .flatMap(sketch -> sketch.otherSample().rows().stream())
        .anyMatch(row -> row.operation() == Operation.REPLACE);
  }

  private Stream<String> named() {
    return collection.statements().flatMap(query -> query.mayUpdate().stream());
  }

  private Stream<KeySketch> sketches() {
    return collection.traffic().eras().stream().flatMap(era -> era.sketches().stream());
  }
}
