package io.shardwatch.model.engine.check;

import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies the key rules to what a sharded collection stores.
 *
 * @param collection with its stored sample as inserts, where it has one
 */
record StoredRules(CollectionEvidence collection) {
  List<Finding> findings() {
    List<Finding> found = new ArrayList<>();
    collection
        .jumbo()
        .ifPresent(symptom -> found.add(new Finding(Severity.WARNING, symptom, null)));
    if (collection.traffic().export() != null && collection.hasEnoughWrites()) {
      KeyChoice.tryCurrent(collection).stream()
          .flatMap(trial -> trial.symptoms().stream())
          // A value's share of the documents says nothing of today's writes.
          .filter(symptom -> !(symptom instanceof Symptom.HotKey))
          .forEach(symptom -> found.add(new Finding(severity(), symptom, null)));
    }
    return found;
  }

  /** A collection that fits in one chunk has not needed a good key yet. */
  private Severity severity() {
    CollectionDetails.Sizes sizes = collection.details().sizes();
    return sizes != null && sizes.dataBytes() < collection.storage().chunkSizeBytes()
        ? Severity.INFO
        : Severity.WARNING;
  }
}
