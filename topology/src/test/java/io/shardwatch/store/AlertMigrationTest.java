package io.shardwatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.IncidentJson;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.window.KeyWindows;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Story;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The judge's store as release 0.3.0 left it, with a hot shard, a shard between its spells and two
 * incidents that have ended.
 */
class AlertMigrationTest {
  private static final long START = 1_800_057_600;
  private static final List<String> KEPT =
      List.of(
          "/id",
          "/severity",
          "/since",
          "/incident",
          "/cause",
          "/condition",
          "/figures",
          "/summary",
          "/plan/id",
          "/plan/predicted",
          "/plan/steps",
          "/timeline",
          "/outcome/reason");

  private final EncodedShelves shelves = new EncodedShelves();
  private final Catalog catalog = new Catalog();
  private final List<Alert> published = new ArrayList<>();
  private final List<FeedRecord.Write> written = new ArrayList<>();
  private JsonNode released;
  private Story story;
  private Judge judge;

  @BeforeEach
  void open() throws IOException {
    Path file = Path.of(System.getProperty("project.root"), "testdata/state/judge-0.3.0.json.gz");
    try (var json = new GZIPInputStream(Files.newInputStream(file))) {
      released = new ObjectMapper().readTree(json);
    }
    for (Map.Entry<String, JsonNode> record : released.path("store").properties()) {
      shelves.records.put(record.getKey(), record.getValue().binaryValue());
    }
    story = new Story(Scenario.parse(released.path("scenario").asText()), START, 1);
    while (story.time() < released.path("time").asLong()) {
      Story.Second second = story.next(List::of);
      second.applyTo(catalog);
      second.writes().forEach(written::add);
    }
    new AlertMigration(shelves).run(Debounce.DEFAULT);
    StepMigration.run(shelves);
    judge = new Judge(RuleSettings.DEFAULT, catalog, Scope.ALL, shelves, published::add);
  }

  @Test
  void itsAlertsPlansAndIncidentsReadAsTheyDid() {
    assertThat(judge.status().firing())
        .map(alert -> kept(AlertJson.of(alert, "c")))
        .hasSizeGreaterThan(2)
        .containsExactlyElementsOf(
            released.path("firing").valueStream().map(AlertMigrationTest::kept).toList());
    assertThat(judge.view().incidents())
        .map(incident -> kept(IncidentJson.of(incident, "c", alert -> alert)))
        .hasSize(4)
        .containsExactlyElementsOf(
            released.path("incidents").valueStream().map(AlertMigrationTest::kept).toList());
    assertThat(new AlertMigration(shelves).isDue()).isFalse();
  }

  @Test
  void theyGoOnUnderTheSamePlans() {
    var fold =
        new Fold(
            "p",
            catalog,
            Scope.ALL,
            Shelves.onHeap(),
            summary -> {
              judge.accept(summary);
              if (summary instanceof Summary.Mark mark) {
                judge.advanceFully(mark.frontier());
              }
            });
    for (int second = 0; second < 300; second++) {
      Story.Second next = story.next(List::of);
      next.applyTo(catalog);
      next.writes().forEach(write -> fold.accept(write, 0));
    }

    assertThat(published).allMatch(alert -> alert.change() == Alert.Change.UPDATED);
    assertThat(judge.status().firing())
        .map(alert -> alert.advice().plan().id())
        .containsExactlyElementsOf(
            released
                .path("firing")
                .valueStream()
                .map(alert -> alert.at("/plan/id").asText())
                .toList());
  }

  private static List<String> kept(JsonNode json) {
    return KEPT.stream().map(path -> json.at(path).toString()).toList();
  }

  @Test
  void theKeyWindowKeepsEveryWrite() {
    String namespace = written.get(written.size() - 1).namespace();
    ClusterFacts facts = judge.view().facts();
    KeyWindows.Steady steady = facts.steadyWritesOf(namespace, facts.keyOf(namespace));

    long expected =
        written.stream()
            .filter(
                write ->
                    write.namespace().equals(namespace)
                        && write.time().seconds() >= steady.traffic().from())
            .count();
    assertThat(steady.traffic().eras()).hasSizeGreaterThan(1);
    assertThat(steady.traffic().writes()).isEqualTo(expected);
    assertThat(Rates.free(steady.writesByShard()).sum()).isEqualTo((double) expected);
    assertThat(shelves.records.keySet()).noneMatch(key -> key.matches("(?s)step(-added)?/.*"));
  }
}
