package io.shardwatch.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.Json;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.ArchivingJudge;
import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.engine.JudgeState;
import io.shardwatch.model.engine.JudgeStore;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.Silence;
import io.shardwatch.model.engine.Watermarks;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.fold.WriteCounts;
import io.shardwatch.model.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class RecordFormatTest {
  private static final Path STATE = Path.of(System.getProperty("project.root"), "testdata/state");

  private final EncodedShelves shelves = new EncodedShelves();

  /** If this fails, give the shelf a new version and an upgrader, and only then update the file. */
  @Test
  void theStoredRecordsHaveTheCheckedInShapes() throws IOException {
    new ArchivingJudge(
        RuleSettings.DEFAULT, new Catalog(), Scope.ALL, Silence.MAY_BE_A_GAP, shelves, alert -> {});
    new Fold("p", new Catalog(), Scope.ALL, shelves, summary -> {});
    new Watermarks(shelves, partition -> "");
    new AlertMigration(shelves);
    StepMigration.run(shelves);
    Set<String> lines = new TreeSet<>();
    shelves.opened.forEach(
        (name, type) ->
            lines.add(
                "shelf "
                    + name
                    + " v"
                    + StoredFormats.ofShelf(name).version()
                    + ": "
                    + describe(type, lines)));
    Stream.of(Summary.class, CatalogEntry.class, StoredSample.class, LoadPoll.class)
        .forEach(type -> lines.add("topic: " + describe(type, lines)));
    Files.write(Path.of("target/records.txt"), lines);

    assertThat(lines).containsExactlyElementsOf(Files.readAllLines(STATE.resolve("records.txt")));
  }

  @Test
  void everyKindOfAlertThatAnEarlierReleaseLeftFiringReadsAsItDid() throws IOException {
    JsonNode released = open();
    List<Alert> published = new ArrayList<>();
    Judge judge = judge(released, published::add);

    assertThat(released.path("firing").findValuesAsText("kind"))
        .containsAll(
            EnumSet.range(AlertKind.HOT_SHARD, AlertKind.JUMBO_FORECAST).stream()
                .map(Labels::of)
                .toList());
    assertThat(released.path("firing").findValuesAsText("cause"))
        .containsAll(
            EnumSet.range(Cause.Kind.HOT_KEY, Cause.Kind.UNSHARDED_COLLECTION).stream()
                .map(Labels::of)
                .toList());
    assertThat(judge.status().firing())
        .map(
            alert ->
                Json.parse(
                    AlertJson.of(alert, "c")
                        .without(
                            List.of(
                                "metric",
                                "incident",
                                "condition",
                                "remedy",
                                "commands",
                                "keyValues"))
                        .toString()))
        .containsExactlyElementsOf(
            released
                .path("firing")
                .valueStream()
                .map(
                    alert -> Json.parse(alert.toString().replace("peers' mean of", "peers' usual")))
                .toList());

    judge.advanceFully(judge.time() + 20);
    assertThat(published)
        .isNotEmpty()
        .allMatch(alert -> alert.change() == Alert.Change.UPDATED && alert.advice() != null);
    assertThat(judge(released, alert -> {}).status().firing())
        .as("after a restart")
        .isEqualTo(judge.status().firing());
  }

  @Test
  void alertsThatAnEarlierReleaseLeftFiringHaveTheirIncidentsAtOnceAndKeepThem()
      throws IOException {
    JsonNode released = open();
    List<Alert> published = new ArrayList<>();
    Judge judge = judge(released, published::add);
    Map<AlertKey, String> before =
        judge.status().firing().stream()
            .collect(Collectors.toMap(alert -> alert.key(), Alert::incident));

    judge.advanceFully(judge.time() + 20);

    assertThat(published)
        .isNotEmpty()
        .allMatch(alert -> alert.incident().equals(before.get(alert.key())));
    assertThat(judge(released, alert -> {}).view().incidents())
        .isEqualTo(judge.view().incidents())
        .hasSizeBetween(2, before.size() - 1)
        .extracting(Incident::id)
        .hasSameElementsAs(before.values());
  }

  @Test
  void anAlertOfVersion2IsOneWhoseRuleHolds() {
    var finding =
        new Finding(
            Severity.WARNING,
            new Symptom.HotShard(new Symptom.Reading("a", 9, null, null, 5)),
            null);
    ObjectNode firing = Json.object().put("at", 20).put("since", 10);
    firing.set(
        "finding",
        StoredFormats.MAPPER
            .<ObjectNode>valueToTree(finding)
            .retain("severity", "symptom", "cause"));
    firing.withObject("/finding/symptom/reading").remove(List.of("metric", "writes"));
    byte[] stored = StoredFormats.FIRST.write(Map.of("published", firing, "current", firing));
    stored[0] = 2;
    shelves.records.put("alert/hot_shard/a", stored);

    assertThat(migrated().alerts().firing(PlanSet.NONE))
        .extracting(Alert::since, Alert::finding)
        .containsExactly(tuple(10L, finding));
  }

  @Test
  void aForecastOfVersion2IsOfASteadyTrend() {
    var heating =
        new Symptom.Heating(
            new Symptom.Reading("a", 9, null, null, 12),
            false,
            Forecast.Course.STEADY,
            3,
            600,
            Expectation.in(20, 300, 2),
            null);
    ObjectNode finding =
        StoredFormats.MAPPER.valueToTree(new Finding(Severity.WARNING, heating, null));
    finding.retain("severity", "symptom", "cause").withObject("symptom").remove("course");
    finding.withObject("/symptom/reading").remove(List.of("metric", "writes"));
    ObjectNode firing = Json.object().put("at", 20).put("since", 10).set("finding", finding);
    byte[] stored = StoredFormats.FIRST.write(Map.of("published", firing, "current", firing));
    stored[0] = 2;
    shelves.records.put("alert/hot_shard_forecast/a", stored);

    assertThat(migrated().alerts().firing(PlanSet.NONE))
        .extracting(alert -> alert.finding().symptom())
        .containsExactly(heating);
  }

  @Test
  void aPlanOfVersion1IsForWrites() {
    shelves.records.put(
        "plan/db.c",
        StoredFormats.FIRST.write(
            Json.parse(
                """
                {"advice": {"progress": "NOT_STARTED", "plan": {"namespace": "db.c", "cure": "NO_ROOM",
                 "start": {"serverVersion": "8.0.4"}, "steps": [], "risks": [],
                 "effect": {"before": {"a": 9.0}, "predicted": {"a": 5.0}, "others": [], "writes": {},
                            "byteShares": {}, "bytesMoved": 7}}}}
                """)));

    Plan plan = migrated().plans().adviceToReview("db.c").plan();

    assertThat(plan.metric()).isEqualTo(Metric.WRITES);
    assertThat(plan.prediction())
        .isEqualTo(
            new Effect.Prediction(Map.of("a", 9.0), Map.of("a", 5.0), Map.of("a", 5.0), Map.of()));
    assertThat(plan.effect().bytesMoved()).isEqualTo(7);
  }

  @Test
  void aReviewThatAnEarlierReleaseSavedKeepsItsVerdictAndFigures() throws IOException {
    JsonNode released = open().path("review");
    ObjectNode upgraded = Json.parse(new Reviews(shelves).savedFor("app.big").get(0).json());

    for (String path :
        List.of(
            "/verdict",
            "/summary",
            "/basis",
            "/recommended",
            "/reasons",
            "/migration/commands",
            "/keys/1/key",
            "/keys/1/checks",
            "/keys/0/findings",
            "/keys/0/topValues/0/value",
            "/keys/1/splitPoints",
            "/keys/1/queries/0/filter",
            "/keys/1/queries/0/targeting")) {
      assertThat(upgraded.at(path)).as(path).isEqualTo(released.requiredAt(path));
    }
    assertThat(upgraded.at("/migration/notes").toString())
        .contains("An earlier release saved these commands");
  }

  @Test
  void aReplayMarkThatWasOnlyInACellStillDropsReplays() {
    FeedRecord.Write write = Fixtures.insert(205, 1, 1);
    Map<String, byte[]> cells =
        Map.of(
            "p\0" + "200\0db.c\0b",
            StoredFormats.FIRST.write(
                Map.of(
                    "slice",
                    200,
                    "namespace",
                    "db.c",
                    "shard",
                    "b",
                    "counts",
                    Map.of(
                        "inserts",
                        1,
                        "updates",
                        0,
                        "replaces",
                        0,
                        "deletes",
                        0,
                        "insertedBytes",
                        100),
                    "token",
                    write.token(),
                    "time",
                    write.time(),
                    "nextOffset",
                    1)));
    cells.forEach((key, bytes) -> shelves.records.put("cell/" + key, bytes));
    List<Summary> sent = new ArrayList<>();

    CellUpgrade.moveMarks(cells, shelves.open("token", String.class));
    var fold = new Fold("p", Fixtures.twoChunks(), Scope.ALL, shelves, sent::add);
    fold.accept(write, 1);
    fold.finish();

    assertThat(sent)
        .filteredOn(Summary.Writes.class::isInstance)
        .map(summary -> ((Summary.Writes) summary).counts().routed())
        .containsExactly(1L);
  }

  @Test
  void anEarlierSummaryKeepsItsSketchAndHasNoSizesForItsUpdates() {
    List<Summary> sent = new ArrayList<>();
    var fold = new Fold("p", Fixtures.twoChunks(), Scope.ALL, shelves, sent::add);
    fold.accept(Fixtures.insert(205, 1, 1), 0);
    fold.finish();
    ObjectNode earlier =
        StoredFormats.SUMMARY.read(StoredFormats.SUMMARY.write(sent.get(1)), ObjectNode.class);
    earlier
        .putObject("counts")
        .put("unrouted", 0)
        .withObject("/byShard/b")
        .put("inserts", 1)
        .put("insertedBytes", 100)
        .put("updates", 3)
        .put("replaces", 2)
        .put("deletes", 7);

    var read =
        (Summary.Writes)
            StoredFormats.SUMMARY.read(StoredFormats.FIRST.write(earlier), Summary.class);

    assertThat(read.counts().byShard())
        .isEqualTo(Map.of("b", new WriteCounts(1, 3, 2, 7, 100, 0, 5)));
    assertThat(StoredFormats.FIRST.write(read.sketch()))
        .isEqualTo(StoredFormats.FIRST.write(((Summary.Writes) sent.get(1)).sketch()));
  }

  @Test
  void aRecordOfANewerVersionIsRefusedByName() {
    assertThatThrownBy(
            () -> StoredFormats.FIRST.read(StoredFormats.ofShelf("alert").write("x"), String.class))
        .hasMessageContaining("newer shardwatch");
  }

  /**
   * The judge's store as release 0.2.0 wrote it, without its sketches, and what that release
   * showed.
   */
  private JsonNode open() throws IOException {
    try (var file =
        new GZIPInputStream(Files.newInputStream(STATE.resolve("judge-0.2.0.json.gz")))) {
      JsonNode released = new ObjectMapper().readTree(file);
      for (Map.Entry<String, JsonNode> record : released.path("store").properties()) {
        shelves.records.put(record.getKey(), record.getValue().binaryValue());
      }
      return released;
    }
  }

  private Judge judge(JsonNode released, Consumer<Alert> output) {
    Catalog catalog =
        Catalog.of(List.of(Snapshot.parse(BsonDocument.parse(released.path("routing").asText()))));
    migrated();
    return new Judge(RuleSettings.DEFAULT, catalog, Scope.ALL, shelves, output);
  }

  private JudgeState migrated() {
    new AlertMigration(shelves).run(Debounce.DEFAULT);
    return new JudgeStore(shelves).state();
  }

  /** Returns the type's name, and adds a line for each record, enum and sealed type within it. */
  private static String describe(Type type, Set<String> lines) {
    if (type instanceof ParameterizedType generic) {
      return Stream.of(generic.getActualTypeArguments())
          .map(argument -> describe(argument, lines))
          .collect(
              Collectors.joining(
                  ", ", ((Class<?>) generic.getRawType()).getSimpleName() + '<', ">"));
    }
    Class<?> raw = (Class<?>) type;
    String name = raw.getTypeName().replaceAll(".*\\.", "").replace('$', '.');
    if (raw.isRecord()) {
      lines.add(
          Stream.of(raw.getRecordComponents())
              .map(part -> describe(part.getGenericType(), lines) + ' ' + part.getName())
              .collect(Collectors.joining(", ", name + '(', ")")));
    } else if (raw.isEnum()) {
      lines.add(name + Arrays.toString(raw.getEnumConstants()));
    } else if (raw.isSealed()) {
      lines.add(
          Stream.of(raw.getPermittedSubclasses())
              .map(kind -> describe(kind, lines))
              // Their order depends on that in which the compiler met them.
              .sorted()
              .collect(Collectors.joining(" | ", name + " = ", "")));
    }
    return name;
  }
}
