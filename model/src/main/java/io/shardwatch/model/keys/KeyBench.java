package io.shardwatch.model.keys;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Sorting;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.evidence.WriteTable;
import io.shardwatch.model.facts.trend.ClockForms;
import io.shardwatch.model.mongo.key.BsonOrder;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.query.QueryDigest;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.summary.sketch.Row;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonValue;

/**
 * Tries any key on one body of evidence, so that all of a collection's keys are judged alike.
 *
 * @param collection with one query of each shape, the most frequent first
 * @param queries all of them, each of which a full trial places
 * @param rough whether it is for telling many keys apart quickly, and not for their figures
 */
record KeyBench(
    CollectionEvidence collection, WriteTable table, List<Query> queries, boolean rough) {
  private static final int ROUGH_ROWS = 2000;

  /** Inserts may follow a field that nobody has seen, so they must be fewer than this. */
  private static final double FEW_INSERTS = 0.1;

  /** Empty without writes. */
  static Optional<KeyBench> of(CollectionEvidence collection) {
    List<Query> shapes = QueryDigest.oneOfEachShape(collection.statements().toList());
    return WriteTable.of(collection.tracked(), collection.currentKey())
        .map(
            table ->
                new KeyBench(
                    collection.knowing(
                        collection.details().withQueries(shapes), collection.sample()),
                    table,
                    collection.queries(),
                    false));
  }

  KeyBench roughly() {
    StoredSample sample = collection.sample();

    return new KeyBench(
        collection.knowing(
            collection.details(),
            sample == null
                ? null
                : sample.with(
                    sample.documents().stream().limit(ROUGH_ROWS).toList(), sample.probes())),
        table.thinnedTo(ROUGH_ROWS),
        List.of(),
        true);
  }

  /** Empty if the evidence does not show how the key would spread the writes. */
  Optional<Trial> trialOf(KeyPattern key) {
    KeyEvidence evidence = table.under(key);
    if (!evidence.unseen().isEmpty() && !idStandsIn(evidence)) {
      return Optional.empty();
    }
    KeyEvidence timed = inClockOrder(evidence);
    if (key.equals(collection.currentKey())) {
      return Optional.of(
          new KeyTrial(this, timed.placedBy(collection.placement())).run(Trial.Origin.CURRENT));
    }
    return Optional.of(
        new KeyTrial(this, timed)
            .run(
                collection.candidates().contains(key)
                    ? Trial.Origin.CANDIDATE
                    : Trial.Origin.SUGGESTED));
  }

  /**
   * Every write shows its {@code _id}. So last fields that tell the documents apart spread the
   * writes as that does: if hashed, or if the key is refined and hardly any write is an insert.
   */
  private boolean idStandsIn(KeyEvidence evidence) {
    KeyPattern key = evidence.pattern();
    List<String> unseen = evidence.unseen();
    boolean spreads =
        evidence.hasKnownBounds()
            || (collection.isRefinedBy(key)
                && unseen.stream().noneMatch(key::hashes)
                && evidence.source().inserts() < FEW_INSERTS * evidence.writes());
    return spreads
        && key.fields().subList(key.size() - unseen.size(), key.size()).equals(unseen)
        && new UnseenFields(collection, key).tellDocumentsApart() != Check.Result.NOT_CHECKED;
  }

  /**
   * Where only its form shows that a field follows the clock, the inserts take their times in the
   * order of its values. The rules then find what they would find in the real order.
   */
  private KeyEvidence inClockOrder(KeyEvidence evidence) {
    Traffic.Export export = collection.traffic().export();
    boolean unordered = export != null && export.isUnordered();
    RowSample sample = evidence.source().insertSample();
    List<Row> byTime = Sorting.by(sample.rows(), row -> row.time().packed());
    for (int i = 0; i < evidence.pattern().size() - evidence.unseen().size(); i++) {
      int field = i;
      List<BsonValue> values = byTime.stream().map(row -> row.key().field(field)).toList();
      if (unordered
          ? ClockForms.suggestAClock(values)
          : field != evidence.pattern().hashedField() && ClockForms.goRoundWithTheClock(values)) {
        List<Row> present =
            byTime.stream().filter(row -> !row.key().field(field).isNull()).toList();
        Iterator<Row> slots = present.iterator();
        Map<Long, ClusterTime> times = new HashMap<>();
        present.stream()
            .sorted(Comparator.comparing(row -> row.key().field(field), BsonOrder::compare))
            .forEachOrdered(row -> times.put(row.draw(), slots.next().time()));
        return evidence.with(
            sample.map(row -> row.at(times.getOrDefault(row.draw(), row.time()))),
            evidence.source().otherSample());
      }
    }
    return evidence;
  }
}
