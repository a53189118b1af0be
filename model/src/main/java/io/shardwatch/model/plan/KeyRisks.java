package io.shardwatch.model.plan;

import io.shardwatch.model.keys.Check;
import io.shardwatch.model.keys.KeyUpdates;
import io.shardwatch.model.keys.Subject;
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

  static List<Risk> of(Trial trial, Subject subject) {
    KeyPattern key = trial.pattern();
    List<String> newFields = subject.newFieldsOf(key);
    List<Risk> risks = new ArrayList<>();
    if (!newFields.isEmpty()) {
      risks.add(writesCarry(key, subject) ? Risk.UNSEEN_WRITES_MAY_FAIL : Risk.WRITES_MAY_FAIL);
      risks.add(Risk.AGGREGATIONS_MAY_FAIL);
    }
    risks.addAll(ofUpdates(key, subject));
    if (trial.has(Check.Topic.UNSEEN_FIELD, Check.Result.NOT_CHECKED)) {
      risks.add(Risk.FIELD_UNSEEN);
    }
    if (subject.hashesUnderACollation(key)
        || (subject.details().collated()
            && newFields.stream().anyMatch(field -> mayBeText(field, subject.sample())))) {
      risks.add(Risk.DEFAULT_COLLATION);
    }
    if (mayRepeatIds(key, subject)) {
      risks.add(Risk.IDS_MAY_REPEAT);
    }
    if (subject.currentKey() == null) {
      risks.add(Risk.INTERRUPTS_WRITES);
    }
    if (subject.details().indexes() == null) {
      risks.add(Risk.INDEXES_UNKNOWN);
    }
    if (subject.queries().isEmpty() && !subject.isRefinedBy(key)) {
      risks.add(Risk.QUERIES_MAY_SCATTER);
    }
    return risks;
  }

  /** Whether what is known of updates now is what the plan's key and risks rest on. */
  static boolean areCurrent(Plan plan, KeyPattern key, Subject subject) {
    return !new KeyUpdates(subject, key).ruleItOut()
        && plan.risks().containsAll(ofUpdates(key, subject));
  }

  private static List<Risk> ofUpdates(KeyPattern key, Subject subject) {
    var updates = new KeyUpdates(subject, key);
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
  private static boolean writesCarry(KeyPattern key, Subject subject) {
    var filters = new WriteFilters(subject);
    if (filters.areIncomplete()) {
      return false;
    }
    return filters.areKnownToCarry(key)
        || (subject.shape().isAtLeast(7, 1)
            && !filters.areKnownToLack(key)
            && subject.uniqueIndexes().stream()
                .anyMatch(fields -> fields.containsAll(key.fields())));
  }

  /**
   * A new field can part two documents of one {@code _id}, and a reshard can bring them together.
   */
  private static boolean mayRepeatIds(KeyPattern key, Subject subject) {
    boolean reshards = subject.currentKey() != null && !subject.isRefinedBy(key);
    return (reshards || !subject.newFieldsOf(key).stream().allMatch("_id"::equals))
        && !subject.ids().allMatch(BsonValue::isObjectId);
  }

  private static boolean mayBeText(String field, @Nullable StoredSample sample) {
    return sample == null
        || !sample.fields().contains(field)
        || sample.valuesOf(field).stream()
            .anyMatch(value -> value.isString() || value.isDocument());
  }
}
