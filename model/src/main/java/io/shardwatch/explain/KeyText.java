package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.Objection;
import io.shardwatch.model.keys.QueryLoad;
import io.shardwatch.model.keys.Ranking;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.keys.WriteFilters;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how one key of a review did, and why it lost. */
record KeyText(Review review, Trial key) {
  /** Its figures, and what rules it out or sets it behind the recommended key. */
  String tradeOff() {
    Trial best = review.choice().trialOf(review.recommended()).orElse(null);
    if (best != null && best.pattern().equals(key.pattern())) {
      return merits();
    }
    String objections =
        review.choice().objectionsTo(key).stream()
            .map(this::objection)
            .collect(Collectors.joining("; "));
    if (!objections.isEmpty()) {
      return name()
          + ' '
          + objections
          + '.'
          + blocking().map(check -> " " + check.detail()).collect(Collectors.joining());
    }
    return name() + ' ' + (best == null ? "would leave " + shares() : behind(best)) + '.';
  }

  /** The size of collection from which its largest value cannot move; empty if none was seen. */
  OptionalDouble movableUntil() {
    return key.largestValueShare() <= 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            review.collection().storage().unmovableBytes() / key.largestValueShare());
  }

  /** The key alerts that fire for it, though a trial on more writes may not find them. */
  List<AlertKind> firing() {
    return review.findings().stream()
        .filter(
            finding ->
                finding.symptom() instanceof Symptom.OfKey symptom
                    && symptom.key().equals(key.pattern()))
        .map(Finding::kind)
        .distinct()
        .toList();
  }

  private String name() {
    return (key.origin() == Trial.Origin.CURRENT ? "The current key " : "") + key.pattern();
  }

  private String merits() {
    Trial.Prediction prediction = key.prediction();
    boolean asPlaced =
        key.origin() == Trial.Origin.CURRENT
            && prediction.busiestShare() <= prediction.attainableShare();
    QueryLoad queries = key.queryLoad();
    return "%s under %s, the busiest of %s %s %s of the writes%s."
        .formatted(
            asPlaced ? "As placed" : "Split afresh",
            key.pattern(),
            Figures.plural(review.collection().shards().size(), "shard"),
            asPlaced ? "takes" : "would take",
            Figures.percent(prediction.attainableShare()),
            queries == null
                ? ""
                : ", and "
                    + Figures.percent(1 - queries.broadcastShare())
                    + " of queries go only to the shards that hold their data");
  }

  private String behind(Trial best) {
    List<String> reasons = new ArrayList<>();
    if (key.scattersMainQueryUnlike(best)) {
      reasons.add(objection(Objection.SCATTERS_THE_MAIN_QUERY));
    } else if (Ranking.isHeavier(key, best)) {
      reasons.add(heavierThan(best));
    }
    if (Ranking.jamsSooner(key, best)) {
      reasons.add(
          "has one value with %s of the data, which cannot move once the collection passes %s"
              .formatted(
                  Figures.percent(key.largestValueShare()),
                  Figures.bytes(movableUntil().orElseThrow())));
    }
    if (!reasons.isEmpty()) {
      return String.join("; it ", reasons);
    }
    if (!Ranking.isHeavier(best, key)) {
      return "spreads the load as well, " + cost(best);
    }
    return "would do better, with "
        + shares()
        + ", but "
        + (best.origin() == Trial.Origin.CURRENT
            ? "not by enough to change a sound key"
            : "the plan goes by the last minutes, as the alerts do");
  }

  private String heavierThan(Trial best) {
    QueryLoad own = key.queryLoad();
    QueryLoad other = best.queryLoad();

    if (own != null
        && other != null
        && own.busiestShare() - other.busiestShare()
            > key.prediction().attainableShare() - best.prediction().attainableShare()) {
      return own.broadcastShare() > other.broadcastShare()
          ? "sends %s of the queries to every shard, against %s"
              .formatted(
                  Figures.percent(own.broadcastShare()), Figures.percent(other.broadcastShare()))
          : "brings more of the queries to its busiest shard";
    }
    return objection(Objection.STAYS_UNEVEN)
        + ", against "
        + Figures.percent(best.prediction().attainableShare());
  }

  private String cost(Trial best) {
    CollectionEvidence collection = review.collection();
    var writes = new WriteFilters(collection);
    if (Ranking.jamsSooner(best, key)) {
      return "and has more room to grow, but needs a change that cannot be taken back";
    }
    if (best.origin() == Trial.Origin.CURRENT) {
      return "but needs a change that cannot be taken back";
    }
    if (writes.areKnownToLack(key.pattern()) && !writes.areKnownToLack(best.pattern())) {
      return "but known writes do not name all its fields";
    }
    if (collection.isRefinedBy(best.pattern()) && !collection.isRefinedBy(key.pattern())) {
      return "but needs a reshard where a refine will do";
    }
    if (key.broadcastShare() > best.broadcastShare() + 0.01) {
      return "but sends more queries to every shard";
    }
    return "and suits queries that name " + key.pattern().fields().get(0);
  }

  private String shares() {
    return Figures.percent(key.prediction().attainableShare())
        + " of the writes on its busiest shard"
        + (key.queryLoad() == null
            ? ""
            : " and "
                + Figures.percent(key.broadcastShare())
                + " of the queries going to every shard");
  }

  private String objection(Objection objection) {
    return switch (objection) {
      case KEEPS_THE_FAULT -> "does not cure what the alerts have found";
      case RAISES_ALERTS ->
          Stream.concat(
                  key.symptoms().stream().map(this::symptom),
                  key.oversized()
                      ? Stream.of("has a value of " + largestValue() + ", too large to move")
                      : Stream.empty())
              .collect(Collectors.joining("; "));
      case FAILS_A_CHECK ->
          "fails the check on "
              + blocking()
                  .map(check -> check.name().toLowerCase(Locale.ROOT))
                  .collect(Collectors.joining(" and on "));
      case HANDS_OVER -> "sends the writes of each moment to only a few values";
      case STAYS_UNEVEN ->
          "would leave one shard with "
              + Figures.percent(key.prediction().attainableShare())
              + " of the writes";
      case SCATTERS_THE_MAIN_QUERY ->
          "sends the main query to every shard"
              + (requireNonNull(key.queryLoad()).main() == QueryLoad.Fate.MERGED
                  ? ", each of which must sort it"
                  : "");
    };
  }

  private String symptom(Symptom.OfKey symptom) {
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

  private String largestValue() {
    ValueSize size = key.largestValue();
    return size == null
        ? Figures.bytes(key.largestValueBytes())
        : FindingText.size(size.bytes(), size.margin(), size.basis());
  }

  private Stream<CheckText> blocking() {
    return key.blocks().stream().map(CheckText::new);
  }
}
