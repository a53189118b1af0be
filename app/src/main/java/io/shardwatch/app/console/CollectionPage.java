package io.shardwatch.app.console;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.query.CollectionReport;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.app.report.Report;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonMaxKey;
import org.jspecify.annotations.Nullable;

/**
 * One collection: its alerts, where its writes go, and its review.
 *
 * @param studied the time that the heatmap and the review reach to
 * @param heatmap null where nothing is known to draw
 * @param triedResult how the key in the address did; empty without one
 * @param keyError why the key in the address could not be tried; empty otherwise
 */
public record CollectionPage(
    Frame frame,
    Address page,
    String facts,
    List<AlertGroup> firing,
    LoadPanel load,
    String studied,
    @Nullable HeatmapTable heatmap,
    List<TopValue> topValues,
    String verdict,
    Report review,
    String triedResult,
    String keyError,
    List<SavedLink> saved,
    List<IncidentRow> past) {

  private static final int TOP_VALUES = 5;
  private static final int MAX_PAST = 5;

  /** One of the most written values of the key, or of a prefix of it. */
  public record TopValue(String value, Bar share, String atMost, String shard) {}

  static CollectionPage of(View view, ReviewDesk desk, Address page) {
    String namespace = new Lookup(view).collection(page.get("ns"));
    CollectionReport study;
    String keyError = "";
    try {
      study = desk.study(namespace, keysIn(page));
    } catch (BadInputException e) {
      keyError = Words.capitalised(String.valueOf(e.getMessage())) + '.';
      study = desk.study(namespace, List.of());
    }
    Health health = view.verdicts();
    Status status = Lookup.statusIn(health);
    Times times = Times.of(health);
    Placement placement = study.placement();
    List<SavedLink> saved =
        new ArrayList<>(
            view.ask(judge -> judge.savedReviewsOf(namespace)).stream()
                .map(review -> SavedLink.of(namespace, review))
                .toList());
    Collections.reverse(saved);
    return new CollectionPage(
        Frame.live(view, health, namespace, Frame.Section.OTHER),
        page,
        factsOf(study, status.dropped().contains(namespace)),
        AlertGroup.of(health, alert -> alert.finding().namespace().equals(namespace), desk),
        LoadPanel.ofCollection(page, namespace, health),
        study.at() == 0 ? "the start" : times.second(study.at()),
        HeatmapTable.of(study, times),
        status.keys().stream()
            .filter(key -> key.namespace().equals(namespace))
            .flatMap(key -> topValuesOf(key.profile(), placement))
            .toList(),
        study.review().path("summary").asText(),
        Report.ofReview(study.review()),
        keyError.isEmpty() ? resultOf(keysIn(page), study.review()) : "",
        keyError,
        saved,
        view.ask(judge -> judge.view().pastIncidents()).stream()
            .filter(
                incident ->
                    incident.alerts().stream()
                        .anyMatch(alert -> alert.finding().namespace().equals(namespace)))
            .limit(MAX_PAST)
            .map(incident -> IncidentRow.of(incident, times))
            .toList());
  }

  static List<String> keysIn(Address page) {
    return page.get("key").isBlank() ? List.of() : List.of(page.get("key").strip());
  }

  public String namespace() {
    return page.get("ns");
  }

  /** The key that the review on the page has tried; empty for none. */
  public String triedKey() {
    return keyError.isEmpty() ? page.get("key") : "";
  }

  public Address download() {
    return new Address("api/review", Map.of("ns", namespace())).with("key", triedKey());
  }

  private static String factsOf(CollectionReport study, boolean dropped) {
    long bytes = study.storedBytes().values().stream().mapToLong(Long::longValue).sum();
    if (dropped) {
      return "It has been dropped.";
    }
    return (study.key() == null ? "Not sharded" : "Sharded on " + study.key())
        + (study.storedBytes().isEmpty()
            ? "."
            : ", with " + Figures.bytes((double) bytes) + " stored.");
  }

  private static Stream<TopValue> topValuesOf(KeyProfile profile, Placement placement) {
    return profile.levels().stream()
        .flatMap(level -> level.top().stream().limit(TOP_VALUES))
        .map(
            value ->
                new TopValue(
                    profile.pattern().describe(value.key()),
                    Bar.of(value.share(), 1, Figures::percent),
                    Figures.percent(value.share() + value.margin()),
                    shardsOf(profile.pattern(), value, placement)));
  }

  /** The values that start with a prefix may lie on several shards. */
  private static String shardsOf(KeyPattern key, KeyProfile.TopValue value, Placement placement) {
    KeyValue position = key.positionOfKept(value.key());
    return position.size() == key.size()
        ? requireNonNullElse(value.shard(), "")
        : String.join(", ", placement.shardsIn(position, position.append(new BsonMaxKey())));
  }

  private static String resultOf(List<String> keys, JsonNode review) {
    List<KeyPattern> tried = keys.stream().map(KeyPattern::parse).toList();
    return Stream.concat(review.path("keys").valueStream(), review.path("untried").valueStream())
        .filter(key -> tried.contains(KeyPattern.parse(key.path("key").toString())))
        .map(key -> key.path("tradeOff").asText(key.path("reason").asText()))
        .collect(Collectors.joining(" "));
  }
}
