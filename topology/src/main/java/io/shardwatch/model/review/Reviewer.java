package io.shardwatch.model.review;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.alert.Remedy;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.remedy.Advisor;
import io.shardwatch.model.remedy.SampledWrite;
import io.shardwatch.model.review.Review.Action;
import io.shardwatch.model.review.Review.Decision;
import io.shardwatch.model.review.Review.Migration;
import io.shardwatch.model.review.Review.Origin;
import io.shardwatch.model.routing.CollectionDetails;
import io.shardwatch.model.sketch.KeySketch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tries the current key, the candidates and the obvious repairs, and decides among them. */
public final class Reviewer {
  /** From this multiple of an even share, a sound key's ranges are worth moving. */
  private static final double UNEVEN_FROM = 1.4;

  private static final Migration NOTHING = new Migration(List.of(), List.of());

  private final Subject subject;
  private final List<CollectionDetails.Query> queries;
  private final List<KeySketch> tracked;
  private final Map<KeyPattern, Review.Key> keys = new LinkedHashMap<>();
  private final List<String> caveats = new ArrayList<>();

  private Reviewer(Subject subject, List<CollectionDetails.Query> queries) {
    this.subject = subject;
    this.queries = queries;
    this.tracked = subject.traffic().merged();
  }

  /**
   * @param givenQueries if there are none, MongoDB's sampled queries are used
   */
  public static Review review(
      Subject subject, List<KeyPattern> candidates, List<CollectionDetails.Query> givenQueries) {
    List<CollectionDetails.Query> sampled =
        Optional.ofNullable(subject.details()).map(CollectionDetails::queries).orElse(List.of());
    return new Reviewer(subject, givenQueries.isEmpty() ? sampled : givenQueries)
        .review(candidates);
  }

  /**
   * Refuses a key that the traffic says nothing about. A mistyped field would look like a hot null.
   */
  public static void requireTriable(Subject subject, List<KeyPattern> candidates) {
    if (candidates.isEmpty()) {
      return;
    }
    List<KeySketch> tracked = subject.traffic().merged();
    for (KeyPattern key : tracked.isEmpty() ? List.<KeyPattern>of() : candidates) {
      KeyEvidence evidence =
          KeyEvidence.of(key, tracked)
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "no write to "
                              + subject.namespace()
                              + " shows the fields of "
                              + key
                              + "; give that key to watch or record, so that its fields are read"
                              + " from inserts"));
      for (String field : key.fields()) {
        if (evidence.countsOf(field).missing() == evidence.source().writes()) {
          throw new BadInputException(
              "no document has the field '"
                  + field
                  + "' of "
                  + key
                  + "; check its spelling and case");
        }
      }
    }
  }

  private Review review(List<KeyPattern> candidates) {
    KeyPattern current = subject.currentKey();
    if (current != null) {
      tryKey(current, Origin.CURRENT);
    }
    candidates.forEach(key -> tryKey(key, Origin.CANDIDATE));
    candidates.stream()
        .filter(key -> !keys.containsKey(key))
        .forEach(
            key ->
                caveats.add(
                    "No write has shown the fields of " + key + " yet, so it was not tried."));
    if (tracked.stream()
        .flatMap(sketch -> SampledWrite.in(sketch, 1).stream())
        .anyMatch(write -> !write.row().id().field(0).isNull())) {
      repairsOf(current, candidates).forEach(key -> tryKey(key, Origin.SUGGESTED));
    }
    if (keys.isEmpty() || subject.traffic().writes() < subject.limits().minWrites()) {
      return finish(
          new Decision(
              Action.TOO_LITTLE_DATA,
              null,
              "Too little data: a verdict needs at least "
                  + Figures.plural(subject.limits().minWrites(), "write")
                  + '.',
              caveats),
          NOTHING);
    }
    var choice = new Choice(subject, List.copyOf(keys.values()), queries);
    Review.Key best = choice.best().orElse(null);
    List<String> reasons = reasons(choice, best);
    if (best == null) {
      return finish(
          new Decision(
              Action.NO_GOOD_KEY,
              null,
              "None of these keys will do. Try one that starts with the main query's field and ends"
                  + " with a field of many values.",
              reasons),
          NOTHING);
    }
    if (best.origin() == Origin.CURRENT) {
      return keep(best, reasons);
    }
    var migrations = new Migrations(subject, best);
    String verb =
        switch (migrations.action()) {
          case REFINE -> "Refine the key to ";
          case SHARD -> "Shard on ";
          default -> "Reshard to ";
        };
    return finish(
        new Decision(migrations.action(), best.pattern(), verb + best.pattern() + '.', reasons),
        migrations.plan());
  }

  private void tryKey(KeyPattern pattern, Origin origin) {
    if (!keys.containsKey(pattern)) {
      KeyEvidence.of(pattern, tracked)
          .ifPresent(
              evidence ->
                  keys.put(pattern, new KeyTrial(subject, evidence, queries).report(origin)));
    }
  }

  /** They need no field beyond the key's and {@code _id}. Cheaper changes come first. */
  private List<KeyPattern> repairsOf(@Nullable KeyPattern current, List<KeyPattern> candidates) {
    List<KeyPattern> repairs = new ArrayList<>();
    if (current == null) {
      candidates.stream()
          .filter(
              key -> keys.containsKey(key) && !requireNonNull(keys.get(key)).findings().isEmpty())
          .forEach(key -> repairs.add(key.withHashedIdAfter(key.size())));
    } else {
      repairs.add(current.withHashedIdAfter(current.size()));
      repairs.add(
          current.hashedField() < 0 && current.fields().contains("_id")
              ? current
              : current.withId());
      repairs.add(new KeyPattern(current.fields(), 0));
      repairs.add(current.withHashedIdAfter(1));
    }
    repairs.add(KeyPattern.HASHED_ID);
    return repairs;
  }

  private Review keep(Review.Key key, List<String> reasons) {
    Subject.Current current = requireNonNull(subject.current());
    List<Point> all = KeyEvidence.of(key.pattern(), tracked).orElseThrow().sample();
    List<Point> later =
        all.subList((int) (all.size() * (1 - key.prediction().shareOfWrites() / 2)), all.size());
    Map<String, Double> shares = Point.shares(later, current, subject.shards(), Point::writes);
    Map.Entry<String, Double> busiest =
        Collections.max(shares.entrySet(), Map.Entry.comparingByValue());
    reasons.add(
        0,
        "As the ranges are placed now, "
            + busiest.getKey()
            + " takes "
            + Figures.percent(busiest.getValue())
            + " of the writes.");
    var sound =
        new Decision(Action.KEEP, key.pattern(), "Keep the key " + key.pattern() + '.', reasons);
    if (busiest.getValue() < UNEVEN_FROM / subject.shards().size()) {
      return finish(sound, NOTHING);
    }
    List<Traffic.Era> eras = subject.traffic().eras();
    double rate =
        (double) subject.traffic().writes()
            / Math.max(1, eras.get(eras.size() - 1).until() - eras.get(0).from());
    double perWrite = rate / later.stream().mapToDouble(Point::writes).sum();
    shares.replaceAll((shard, share) -> share * rate);
    List<SampledWrite> sample =
        later.stream()
            .map(
                point ->
                    new SampledWrite(
                        point.row().on(current.shardAt(point.position())),
                        point.writes() * perWrite))
            .toList();
    Remedy remedy =
        new Advisor(
                current.layout(),
                subject.shape(),
                shares,
                sample,
                position ->
                    current.catalog().ownedRangeAround(current.layout(), position, current.time()))
            .forHotRange(busiest.getKey());
    return remedy.commands().isEmpty()
        ? finish(sound, NOTHING)
        : finish(
            new Decision(
                Action.MOVE_RANGES,
                key.pattern(),
                "Keep the key " + key.pattern() + " and move these ranges.",
                reasons),
            new Migration(List.of(remedy.advice()), remedy.commands()));
  }

  private List<String> reasons(Choice choice, Review.@Nullable Key best) {
    List<String> reasons = new ArrayList<>();
    if (best != null) {
      String targeting =
          queries.isEmpty()
              ? ""
              : ", and "
                  + Figures.percent(1 - choice.broadcastShare(best))
                  + " of queries go only to the shards that hold their data";
      reasons.add(
          "Split afresh under %s, the busiest of %s would take %s of the writes%s."
              .formatted(
                  best.pattern(),
                  Figures.plural(subject.shards().size(), "shard"),
                  Figures.percent(best.prediction().busiestShare()),
                  targeting));
      if (best.prediction().shareOfWrites() < 1) {
        reasons.add(
            "The load has shifted, so that and the split points rest on the latest "
                + Figures.percent(best.prediction().shareOfWrites())
                + " of the writes.");
      }
      if (best.coverage() < 0.995) {
        reasons.add(
            "That rests on the "
                + Figures.percent(best.coverage())
                + " of writes that show its fields; updates and deletes show only the current"
                + " key.");
      }
    }
    keys.values().stream()
        .filter(key -> best == null || key.origin() != Origin.SUGGESTED)
        .forEach(
            key ->
                choice
                    .objectionTo(key)
                    .ifPresent(
                        objection ->
                            reasons.add(
                                (key.origin() == Origin.CURRENT ? "The current key " : "")
                                    + key.pattern()
                                    + " "
                                    + objection
                                    + '.')));
    if (queries.isEmpty()) {
      reasons.add(
          "No queries are known, so targeting was not checked"
              + (subject.current() == null
                  ? ""
                  : ", and keys that keep the current first field are preferred")
              + ". Give --queries, or turn on configureQueryAnalyzer.");
    }
    recentSurge().ifPresent(reasons::add);
    reasons.addAll(caveats);
    return reasons;
  }

  /** Explains a verdict that passes over the value behind a firing alert. */
  private Optional<String> recentSurge() {
    Review.Key current = keys.get(subject.currentKey());
    if (current == null || current.findings().contains(AlertKind.HOT_KEY)) {
      return Optional.empty();
    }
    Traffic.Era last = subject.traffic().eras().get(subject.traffic().eras().size() - 1);
    return last.sketches().stream()
        .filter(
            sketch ->
                sketch.pattern().equals(current.pattern())
                    && sketch.writes() >= subject.limits().minWrites())
        .map(sketch -> sketch.wholeKey().frequent())
        .map(frequent -> frequent.shareOf(frequent.values().get(0)))
        .filter(share -> share >= subject.maxShare())
        .findFirst()
        .map(
            share ->
                "In the last "
                    + Durations.describe(last.until() - last.from())
                    + " one value took "
                    + Figures.percent(share)
                    + " of the writes. That is too short to choose a key by; review again if it"
                    + " lasts.");
  }

  private Review finish(Decision decision, Migration migration) {
    return new Review(
        subject.namespace(),
        subject.traffic().basis(),
        subject.shards(),
        subject.storage().chunkSizeBytes(),
        decision,
        List.copyOf(keys.values()),
        queries,
        migration);
  }
}
