package io.shardwatch.explain;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.AlertKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** Says what a review has decided, and why. */
record VerdictText(Review review) {
  String verdict() {
    if (review.plan().cure() instanceof Remedy remedy) {
      return Labels.of(remedy);
    }
    return switch ((NoRemedy) review.plan().cure()) {
      case NO_GOOD_KEY, ONE_DOCUMENT -> "no_good_key";
      case TOO_LITTLE_EVIDENCE -> "too_little_data";
      default -> "keep";
    };
  }

  String headline() {
    KeyPattern key = review.plan().key();
    var plan = new PlanText(review.advice());
    if (review.plan().cure() instanceof Remedy remedy) {
      return switch (remedy) {
        case REFINE -> "Refine the key to " + key + '.';
        case RESHARD -> "Reshard to " + key + '.';
        case SHARD -> "Shard on " + key + '.';
        case MOVE_RANGES -> "Keep the key " + key + " and move these ranges.";
        case SPLIT -> "Keep the key " + key + " and split the flagged chunks.";
        case WAIT_FOR_BALANCER -> "Keep the key " + key + " and wait for the balancer.";
        case MOVE_COLLECTION, PRE_SPLIT, ISOLATE -> plan.action();
      };
    }
    return switch ((NoRemedy) review.plan().cure()) {
      case TOO_LITTLE_EVIDENCE ->
          "Too little data: a verdict needs at least "
              + Figures.plural(collection().limits().minWrites(), "write")
              + '.';
      case NO_GOOD_KEY ->
          "None of the "
              + Figures.plural(review.choice().searched(), "key")
              + " that were tried will do.";
      case ONE_DOCUMENT -> "No key will do, since one document takes the writes.";

      case NONE_NEEDED ->
          key == null ? "Leave the collection unsharded." : "Keep the key " + key + '.';
      case OTHER_PLANS -> plan.action();
      default -> "No step was found for this collection. " + plan.action();
    };
  }

  /** What is wrong, how the best key and the user's own keys do, and what is not known. */
  List<String> reasons() {
    List<String> reasons = new ArrayList<>();
    var evidence = new EvidenceText(review);
    if (review.plan().cure() != NoRemedy.TOO_LITTLE_EVIDENCE) {
      reasons.addAll(problems());
      Optional<Trial> best = review.choice().trialOf(review.recommended());
      best.map(key -> new KeyText(review, key))
          .ifPresent(
              text -> {
                reasons.add(text.tradeOff());
                room(text).ifPresent(reasons::add);
              });
      review.choice().trials().stream()
          .filter(key -> !key.pattern().equals(review.recommended()) && isWorthAReason(key))
          .forEach(key -> reasons.add(new KeyText(review, key).tradeOff()));
    }
    review.choice().untried().forEach(key -> reasons.add(evidence.untried(key)));
    if (review.plan().cure() != NoRemedy.TOO_LITTLE_EVIDENCE) {
      reasons.addAll(evidence.limits());
    }
    return reasons;
  }

  /** Of the suggestions, only a refine that fails a check: it is what a reader would try next. */
  private boolean isWorthAReason(Trial key) {
    return review.recommended() == null
        || key.origin() != Trial.Origin.SUGGESTED
        || (collection().isRefinedBy(key.pattern()) && key.isBlocked());
  }

  /** Only where there is no data yet, since otherwise the table has the value's size. */
  private Optional<String> room(KeyText best) {
    Traffic.Export export = collection().traffic().export();
    if (export == null || export.source() != Traffic.Source.SCENARIO) {
      return Optional.empty();
    }
    OptionalDouble until = best.movableUntil();
    return Optional.of(
        until.isEmpty()
            ? "None of its values repeats enough to be measured, so none is known to become too"
                + " large to move."
            : "Its largest value has %s of the data, and cannot move once the collection passes %s."
                .formatted(
                    Figures.percent(best.key().largestValueShare()),
                    Figures.bytes(until.getAsDouble())));
  }

  /** An alert goes by minutes, and a trial by up to a week. */
  private Optional<String> disagreement(Trial current) {
    String kinds =
        new KeyText(review, current)
            .firing().stream()
                .filter(kind -> !current.findings().contains(kind))
                .map(Labels::of)
                .collect(Collectors.joining(" or "));
    Traffic traffic = collection().traffic();
    return kinds.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The figures below are lower, and alone would not raise %s. They cover %s, where the alert goes by the latest %s."
                .formatted(
                    kinds,
                    traffic.export() == null
                        ? Durations.describe(traffic.until() - traffic.from())
                        : "stored documents",
                    Durations.describe(collection().limits().windowSeconds())));
  }

  private List<String> problems() {
    var text = new FindingText(KeyValues.shown());
    List<String> problems = new ArrayList<>();
    review
        .findings()
        .forEach(
            finding -> problems.add(Labels.of(finding.kind()) + " is firing. " + text.of(finding)));
    review
        .choice()
        .trialOf(collection().currentKey())
        .flatMap(this::disagreement)
        .ifPresent(problems::add);
    if (review.findings().stream()
        .noneMatch(finding -> finding.kind() == AlertKind.JUMBO_FORECAST)) {
      collection().jumbo().map(text::jumbo).ifPresent(problems::add);
    }
    review.choice().presentShares().entrySet().stream()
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

  private CollectionEvidence collection() {
    return review.collection();
  }
}
