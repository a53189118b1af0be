package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;

/** What indexes and stored documents show of a key whose last fields no write has shown. */
record UnseenFields(CollectionEvidence collection, KeyPattern key) {
  private static final int MIN_DOCUMENTS = 20;

  /** Nearly each document must have a value of its own. */
  private static final double OWN_VALUES = 0.95;

  /** A unique index proves it, and a sample only suggests it, which is a warning. */
  Check.Result tellDocumentsApart() {
    if (collection.uniqueIndexes().stream().anyMatch(key.fields()::containsAll)) {
      return Check.Result.OK;
    }
    List<Weighted> documents =
        collection
            .storedUnder(key)
            .filter(stored -> !stored.assumed())
            .map(StoredEvidence::documents)
            .orElse(List.of());
    // The field alone, since the values that are busy today may have few documents in the sample.
    long values =
        documents.stream()
            .map(document -> document.position().field(key.size() - 1))
            .distinct()
            .count();
    return documents.size() >= MIN_DOCUMENTS && values >= OWN_VALUES * documents.size()
        ? Check.Result.WARNING
        : Check.Result.NOT_CHECKED;
  }
}
