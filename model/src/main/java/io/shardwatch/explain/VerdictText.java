package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.keys.Check;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.keys.Objection;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Symptom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a review has decided, why, and on what evidence. */
record VerdictText(Review review) {
  String verdict() {
    return switch (review.plan().cure()) {
      case WAIT_FOR_BALANCER,
          SPLIT,
          MOVE_RANGES,
          MOVE_COLLECTION,
          REFINE,
          RESHARD,
          SHARD,
          NO_GOOD_KEY ->
          Labels.of(review.plan().cure());
      case ONE_DOCUMENT -> Labels.of(Cure.NO_GOOD_KEY);
      case TOO_LITTLE_EVIDENCE -> "too_little_data";
      default -> "keep";
    };
  }

  String headline() {
    KeyPattern key = review.plan().key();
    return switch (review.plan().cure()) {
      case TOO_LITTLE_EVIDENCE ->
          "Too little data: a verdict needs at least "
              + Figures.plural(collection().limits().minWrites(), "write")
              + '.';
      case NO_GOOD_KEY ->
          "None of these keys will do. Try one that starts with the main query's field and ends"
              + " with a field of many values.";
      case ONE_DOCUMENT -> "No key will do, since one document takes the writes.";
      case REFINE -> "Refine the key to " + key + '.';
      case RESHARD -> "Reshard to " + key + '.';
      case SHARD -> "Shard on " + key + '.';
      case MOVE_COLLECTION -> new PlanText(review.advice()).action();
      case MOVE_RANGES -> "Keep the key " + key + " and move these ranges.";
      case SPLIT -> "Keep the key " + key + " and split the flagged chunks.";
      case WAIT_FOR_BALANCER -> "Keep the key " + key + " and wait for the balancer.";
      default -> key == null ? "Leave the collection unsharded." : "Keep the key " + key + '.';
    };
  }

  /** A phrase that follows "rests on". */
  String basis() {
    Traffic traffic = collection().traffic();
    Traffic.Export export = traffic.export();
    if (export != null) {
      return (export.stored() ? "a sample of " : "")
          + Figures.plural(traffic.writes(), export.stored() ? "stored document" : "document")
          + ", taken as inserts in "
          + (export.isUnordered()
              ? "no known order"
              : "the order of "
                  + requireNonNullElse(
                      export.orderField(),
                      export.byObjectId() ? "their ObjectId _id" : "the file"));
    }
    return traffic.eras().isEmpty()
        ? "no writes"
        : "%s in the %s from %s to %s"
            .formatted(
                Figures.plural(traffic.writes(), "write"),
                Durations.describe(traffic.until() - traffic.from()),
                Instant.ofEpochSecond(traffic.from()),
                Instant.ofEpochSecond(traffic.until()));
  }

  List<String> reasons() {
    List<String> reasons = new ArrayList<>();
    if (review.plan().cure() != Cure.TOO_LITTLE_EVIDENCE) {
      reasons.addAll(problems());
      review.choice().trialOf(review.recommended()).ifPresent(best -> reasons.addAll(merits(best)));
      review.choice().trials().stream()
          .filter(this::isWorthAnObjection)
          .flatMap(key -> objections(key).stream())
          .forEach(reasons::add);
      review
          .choice()
          .trialOf(review.recommended())
          .ifPresent(best -> reasons.addAll(outgrown(best)));
      reasons.addAll(limitsOfTheSample());
      if (collection().queries().isEmpty()) {
        reasons.add(
            "No queries are known, so targeting was not checked"
                + (collection().currentKey() == null
                    ? ""
                    : ", and keys that keep the current first field are preferred")
                + ". Give --queries, or turn on configureQueryAnalyzer."
                + PointerText.END_SAMPLING);
      }
    }
    collection().candidates().stream()
        .filter(key -> review.choice().trialOf(key).isEmpty())
        .forEach(
            key ->
                reasons.add(
                    "No write has shown the fields of "
                        + key
                        + " yet, so it was not tried. 'review --mongodb-uri URI' tries it at"
                        + " once."));
    return reasons;
  }

  private List<String> problems() {
    var text = new FindingText(KeyValues.shown());
    List<String> problems = new ArrayList<>();
    review
        .findings()
        .forEach(
            finding -> problems.add(Labels.of(finding.kind()) + " is firing. " + text.of(finding)));
    if (review.findings().stream()
        .noneMatch(finding -> finding.kind() == AlertKind.JUMBO_FORECAST)) {
      collection().jumbo().map(text::jumbo).ifPresent(problems::add);
    }
    review.presentShares().entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .ifPresent(
            busiest ->
                problems.add(
                    "As the ranges are placed now, "
                        + busiest.getKey()
                        + " takes "
                        + Figures.percent(busiest.getValue())
                        + " of the writes."));
    return problems;
  }

  private List<String> limitsOfTheSample() {
    List<String> limits = new ArrayList<>();
    Traffic.Export export = collection().traffic().export();
    if (export != null && export.isUnordered()) {
      limits.add(
          "The order of the documents is not known, so a key that rises may pass for sound. Give"
              + " --order-by, or review under load.");
    }
    review.choice().trials().stream()
        .filter(key -> key.origin() == Trial.Origin.CANDIDATE && key.coverage() == 0)
        .forEach(
            key ->
                limits.add(
                    "Too few writes show "
                        + key.pattern()
                        + ", so it was tried on the stored sample."));
    collection()
        .valuesUnder(KeyPattern.ID)
        .map(StoredValues::smallestShareSeen)
        .filter(
            share ->
                share * requireNonNull(collection().details().sizes()).dataBytes()
                    > collection().storage().unmovableBytes())
        .ifPresent(
            share ->
                limits.add(
                    "The stored sample shows values from "
                        + Figures.percent(share)
                        + " of the documents. A smaller one can be too large to move, and is found"
                        + " only under the current key, by its flag or its writes."));
    return limits;
  }

  private List<String> merits(Trial best) {
    List<String> merits = new ArrayList<>();
    String targeting =
        collection().queries().isEmpty()
            ? ""
            : ", and "
                + Figures.percent(1 - review.choice().broadcastShare(best))
                + " of queries go only to the shards that hold their data";
    Trial.Prediction prediction = best.prediction();
    boolean asPlaced =
        best.origin() == Trial.Origin.CURRENT
            && prediction.busiestShare() <= prediction.attainableShare();
    merits.add(
        "%s under %s, the busiest of %s %s %s of the writes%s."
            .formatted(
                asPlaced ? "As placed" : "Split afresh",
                best.pattern(),
                Figures.plural(collection().shards().size(), "shard"),
                asPlaced ? "takes" : "would take",
                Figures.percent(prediction.attainableShare()),
                targeting));
    if (best.prediction().shareOfWrites() < 1) {
      merits.add(
          "The load has shifted, so that and the split points rest on the latest "
              + Figures.percent(best.prediction().shareOfWrites())
              + " of the writes.");
    }
    if (best.coverage() > 0 && best.coverage() < 0.995) {
      merits.add(
          "That rests on the "
              + Figures.percent(best.coverage())
              + " of writes that show its fields; updates and deletes show only the current key.");
    }
    return merits;
  }

  /** The candidates that nothing rules out, but that have less room to grow than the best. */
  private List<String> outgrown(Trial best) {
    return review.choice().trials().stream()
        .filter(key -> key.origin() == Trial.Origin.CANDIDATE && KeyChoice.jamsSooner(key, best))
        .filter(key -> review.choice().objectionsTo(key).isEmpty())
        .map(
            key ->
                "%s has one value with %s of the data, which cannot move once the collection passes %s."
                    .formatted(
                        key.pattern(),
                        Figures.percent(key.largestValueShare()),
                        Figures.bytes(
                            collection().storage().unmovableBytes() / key.largestValueShare())))
        .toList();
  }

  /** Of the suggestions, only a refine that fails a check: it is what a reader would try next. */
  private boolean isWorthAnObjection(Trial key) {
    return !key.pattern().equals(review.recommended())
        && (review.recommended() == null
            || key.origin() != Trial.Origin.SUGGESTED
            || (collection().isRefinedBy(key.pattern())
                && review.choice().objectionsTo(key).equals(List.of(Objection.FAILS_A_CHECK))));
  }

  private Optional<String> objections(Trial key) {
    String all =
        review.choice().objectionsTo(key).stream()
            .map(objection -> objection(objection, key))
            .collect(Collectors.joining("; "));
    String details = blocking(key).map(check -> " " + check.detail()).collect(Collectors.joining());
    return all.isEmpty()
        ? Optional.empty()
        : Optional.of(
            (key.origin() == Trial.Origin.CURRENT ? "The current key " : "")
                + key.pattern()
                + " "
                + all
                + '.'
                + details);
  }

  private static String objection(Objection objection, Trial key) {
    return switch (objection) {
      case KEEPS_THE_FAULT -> "does not cure what the alerts have found";
      case RAISES_ALERTS ->
          Stream.concat(
                  key.symptoms().stream().map(symptom -> symptom(symptom, key)),
                  key.oversized()
                      ? Stream.of("has a value of " + largestValue(key) + ", too large to move")
                      : Stream.empty())
              .collect(Collectors.joining("; "));
      case FAILS_A_CHECK ->
          "fails the check on "
              + blocking(key)
                  .map(check -> check.name().toLowerCase(Locale.ROOT))
                  .collect(Collectors.joining(" and on "));
      case HANDS_OVER -> "sends the writes of each moment to only a few values";
      case STAYS_UNEVEN ->
          "would leave one shard with "
              + Figures.percent(key.prediction().attainableShare())
              + " of the writes";
      case SCATTERS_THE_MAIN_QUERY -> "sends the main query to every shard";
    };
  }

  private static String symptom(Symptom.OfKey symptom, Trial key) {
    if (symptom instanceof Symptom.HotKey hot) {
      return "has one value with "
          + Figures.percent(hot.share())
          + (hot.share() > key.profile().heaviest().share()
              ? " of the latest writes"
              : " of the writes");
    }
    return symptom instanceof Symptom.MovingEdge moving
        ? "sends "
            + Figures.percent(moving.edge().share())
            + (moving.edge().handsOver()
                ? " of inserts to one value at a time, and so to one shard"
                : " of inserts along one moving edge")
        : "has only " + Figures.plural(key.profile().inserts().values(), "value");
  }

  private static String largestValue(Trial key) {
    ValueSize size = key.largestValue();
    return size == null
        ? Figures.bytes(key.largestValueBytes())
        : FindingText.size(size.bytes(), size.margin(), size.basis());
  }

  private static Stream<CheckText> blocking(Trial key) {
    return key.checks().stream()
        .filter(check -> check.result() == Check.Result.BLOCKS)
        .map(CheckText::new);
  }

  private CollectionEvidence collection() {
    return review.collection();
  }
}
