package io.shardwatch.model.plan;

import io.shardwatch.model.keys.Check;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyUpdates;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.keys.WriteFilters;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** What cannot be ruled out about a new key. */
final class KeyRisks {
  private KeyRisks() {}

  static List<Risk> of(Trial trial, CollectionEvidence collection) {
    KeyPattern key = trial.pattern();
    List<String> newFields = collection.newFieldsOf(key);
    List<Risk> risks = new ArrayList<>();
    if (!newFields.isEmpty()) {
      risks.add(writesCarry(key, collection) ? Risk.UNSEEN_WRITES_MAY_FAIL : Risk.WRITES_MAY_FAIL);
      risks.add(Risk.AGGREGATIONS_MAY_FAIL);
    }
    risks.addAll(ofUpdates(key, collection));
    if (trial.has(Check.Topic.UNSEEN_FIELD, Check.Result.WARNING)) {
      risks.add(Risk.FIELD_UNSEEN);
    }
    if (collection.hashesUnderACollation(key)
        || (collection.details().collated()
            && newFields.stream().anyMatch(field -> mayBeText(field, collection.sample())))) {
      risks.add(Risk.DEFAULT_COLLATION);
    }
    if (mayRepeatIds(key, collection)) {
      risks.add(Risk.IDS_MAY_REPEAT);
    }
    if (collection.currentKey() == null) {
      risks.add(Risk.INTERRUPTS_WRITES);
    }
    if (collection.details().indexes() == null) {
      risks.add(Risk.INDEXES_UNKNOWN);
    }
    if (collection.queries().isEmpty() && !collection.isRefinedBy(key)) {
      risks.add(Risk.QUERIES_MAY_SCATTER);
    }
    return risks;
  }

  /** Whether what is known of updates now is what the plan's key and risks rest on. */
  static boolean areCurrent(Plan plan, KeyPattern key, CollectionEvidence collection) {
    return !new KeyUpdates(collection, key).ruleItOut()
        && plan.risks().containsAll(ofUpdates(key, collection));
  }

  private static List<Risk> ofUpdates(KeyPattern key, CollectionEvidence collection) {
    var updates = new KeyUpdates(collection, key);
    List<Risk> risks = new ArrayList<>();
    if (updates.areUnknown()) {
      risks.add(Risk.FIELD_MAY_CHANGE);
    }
    if (updates.needMoreFields()) {
      risks.add(Risk.KEY_IS_UPDATED);
    }
    return risks;
  }

  /**
   * A unique index shows what upserts go by. From 7.1 that is enough, as nothing else needs the
   * whole key; before it, so does every findAndModify.
   */
  private static boolean writesCarry(KeyPattern key, CollectionEvidence collection) {
    var filters = new WriteFilters(collection);
    if (filters.areIncomplete()) {
      return false;
    }
    return filters.areKnownToCarry(key)
        || (collection.shape().isAtLeast(7, 1)
            && !filters.areKnownToLack(key)
            && collection.uniqueIndexes().stream()
                .anyMatch(fields -> fields.containsAll(key.fields())));
  }

  /**
   * A new field can part two documents of one {@code _id}, and a reshard can bring them together.
   */
  private static boolean mayRepeatIds(KeyPattern key, CollectionEvidence collection) {
    boolean reshards = collection.currentKey() != null && !collection.isRefinedBy(key);
    return (reshards || !collection.newFieldsOf(key).stream().allMatch("_id"::equals))
        && !collection.ids().allMatch(BsonValue::isObjectId);
  }

  private static boolean mayBeText(String field, @Nullable StoredSample sample) {
    return sample == null
        || !sample.fields().contains(field)
        || sample.valuesOf(field).stream()
            .anyMatch(value -> value.isString() || value.isDocument());
  }
}
