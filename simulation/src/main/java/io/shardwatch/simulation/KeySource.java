package io.shardwatch.simulation;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Makes the documents of one flow. */
final class KeySource {
  private static final long HISTORY_SECONDS = Duration.ofDays(30).toSeconds();

  private final Map<String, FieldValues> fields = new LinkedHashMap<>();
  private final SplittableRandom random;

  KeySource(Scenario.Flow flow, SplittableRandom random) {
    this.random = random;
    flow.fields().forEach((name, spec) -> fields.put(name, FieldValues.parse(spec, random)));
    fields.putIfAbsent("_id", FieldValues.parse("object-id", random));
  }

  /** One from the month before that second. */
  BsonDocument storedBefore(long second, SplittableRandom age) {
    return next(1000 * (second - age.nextLong(HISTORY_SECONDS)));
  }

  BsonDocument next(long millis) {
    var key = new BsonDocument();
    fields.forEach(
        (name, source) -> {
          BsonValue value = source.next(millis, random);
          if (value != null) {
            key.put(name, value);
          }
        });
    return key;
  }
}
