package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A collection in scope.
 *
 * @param key null if it is not sharded
 * @param candidateFields of the keys that the settings name for it
 */
record Watched(
    String namespace, UUID uuid, @Nullable KeyPattern key, List<String> candidateFields) {

  boolean hasKey() {
    return key != null || !candidateFields.isEmpty();
  }

  /** The only fields whose values may leave MongoDB. */
  List<String> trackedFields() {
    return Stream.of(
            List.of("_id"), key == null ? List.<String>of() : key.fields(), candidateFields)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }
}
