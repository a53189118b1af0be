package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.trend.ClockForms;
import io.shardwatch.model.keys.Check;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says what a review rests on, and what that cannot show. */
record EvidenceText(Review review) {
  /** A phrase that follows "rests on". */
  String basis() {
    Traffic traffic = collection().traffic();
    Traffic.Export export = traffic.export();
    if (export == null) {
      return traffic.eras().isEmpty()
          ? "no writes"
          : "%s in the %s from %s to %s"
              .formatted(
                  Figures.plural(traffic.writes(), "write"),
                  Durations.describe(traffic.until() - traffic.from()),
                  Instant.ofEpochSecond(traffic.from()),
                  Instant.ofEpochSecond(traffic.until()));
    }
    String order =
        requireNonNullElse(
            export.orderField(), export.byObjectId() ? "their ObjectId _id" : "the file");
    return switch (export.source()) {
      case FILE ->
          Figures.plural(traffic.writes(), "document")
              + ", taken as inserts in the order of "
              + order;
      case STORED ->
          "a sample of "
              + Figures.plural(traffic.writes(), "stored document")
              + ", taken as inserts in "
              + (export.isUnordered() ? "no known order" : "the order of " + order);
      case SCENARIO ->
          Figures.plural(traffic.writes(), "insert")
              + " drawn from the scenario, by whose end the collection holds "
              + Figures.bytes((double) export.bytes());
    };
  }

  List<String> limits() {
    return Stream.of(ofDocuments(), ofTheBestKey(), ofTheStoredSample(), ofQueries(), ofTheSearch())
        .flatMap(List::stream)
        .toList();
  }

  /** Why a candidate has no figures. */
  String untried(KeyPattern key) {
    List<String> unseen =
        key.fields().stream().filter(field -> !review.choice().fields().contains(field)).toList();
    StoredSample sample = collection().sample();
    String clock =
        unseen.stream()
            .filter(
                field ->
                    sample != null
                        && sample.fields().contains(field)
                        && !key.hashes(field)
                        && ClockForms.suggestAClock(sample.valuesOf(field)))
            .findFirst()
            .map(
                field ->
                    " The stored values of "
                        + field
                        + " look like times or a counter, so inserts that agree in the fields"
                        + " before it would go to one shard.")
            .orElse("");
    return "Too few writes show %s, so %s was not judged: stored documents alone do not show that a key spreads today's writes.%s 'review --mongodb-uri URI' tries it at once."
        .formatted(unseen.isEmpty() ? "its fields" : String.join(" and ", unseen), key, clock);
  }

  private List<String> ofDocuments() {
    Traffic.Export export = collection().traffic().export();
    List<String> limits = new ArrayList<>();
    if (export != null && export.source() == Traffic.Source.SCENARIO) {
      limits.add(
          "The script needs the collection to exist, so create it first, and load it afterwards.");
    } else if (export != null) {
      limits.add(
          "Documents do not show which of them are updated, or which values are busy today. Review"
              + " under load to be sure."
              + (export.isUnordered()
                  ? " Their order is not known either, so dates and counters are taken to rise, and"
                      + " another field that rises may pass for sound. Give --order-by if a field"
                      + " tells it."
                  : ""));
    }
    return limits;
  }

  private List<String> ofTheBestKey() {
    Trial best = review.choice().trialOf(review.recommended()).orElse(null);
    List<String> limits = new ArrayList<>();
    if (best != null && best.prediction().shareOfWrites() < 1) {
      limits.add(
          "The load has shifted, so those shares and the split points rest on the latest "
              + Figures.percent(best.prediction().shareOfWrites())
              + " of the writes.");
    }
    if (best != null && !best.evidence().unseen().isEmpty()) {
      limits.add(
          "No write shows "
              + String.join(" or ", best.evidence().unseen())
              + ", so its shares are those of the written documents, each taken to have its own"
              + " value.");
    } else if (best != null && best.coverage() < 0.995) {
      limits.add(
          "Its fields are seen in "
              + Figures.percent(best.coverage())
              + " of the writes. Updates and deletes show only the current key, and are placed like"
              + " the inserts that share its value.");
    }
    return limits;
  }

  private List<String> ofTheStoredSample() {
    return collection()
        .valuesUnder(KeyPattern.ID)
        .map(StoredValues::smallestShareSeen)
        .filter(
            share ->
                share * requireNonNull(collection().details().sizes()).dataBytes()
                    > collection().storage().unmovableBytes())
        .map(
            share ->
                "The stored sample shows values from "
                    + Figures.percent(share)
                    + " of the documents. A smaller one can be too large to move, and is found only"
                    + " under the current key, by its flag or its writes. A margin covers chance"
                    + " alone: MongoDB's sampling also picks recent inserts too rarely, so a new"
                    + " value may be larger.")
        .stream()
        .toList();
  }

  private List<String> ofQueries() {
    if (collection().queries().isEmpty()) {
      return List.of(
          "No queries are known, so targeting was not checked"
              + (collection().currentKey() == null
                  ? ""
                  : ", and keys that keep the current first field are preferred")
              + ". Give --queries, or turn on configureQueryAnalyzer."
              + NoRemedyText.END_SAMPLING);
    }
    boolean blocked =
        review.choice().trials().stream()
            .anyMatch(key -> key.has(Check.Topic.WRITE_FILTERS, Check.Result.BLOCKS));
    return blocked && collection().shape().featureVersion().isEmpty()
        ? List.of(
            "MongoDB's version is not known, so writes are held to its rules before 7.1. Give"
                + " --server-version if it is newer.")
        : List.of();
  }

  private List<String> ofTheSearch() {
    Traffic.Export export = collection().traffic().export();
    List<String> fields = review.choice().fields();
    return export != null && export.source() != Traffic.Source.STORED
        ? List.of()
        : List.of(
            "The search had the fields "
                + String.join(", ", fields)
                + ". 'review --mongodb-uri URI' searches those of the indexes, and any --field"
                + " NAME.");
  }

  private CollectionEvidence collection() {
    return review.collection();
  }
}
