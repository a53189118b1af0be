package io.shardwatch.model.engine.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.CheckupJson;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A chunk is 1 MB, and each collection's ranges were placed 100 s before the look. */
class ExaminerTest {
  private static final BalancerLog NO_FAILURES = new BalancerLog(null, Map.of());

  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection healthy =
      cluster.sharded("db.healthy", "{k: 1}").stores(8, 0, 4000);

  @Test
  void aHealthyClusterHasNoFindingsWhetherIdleOrBusy() {
    JsonNode idle = check(NO_FAILURES);
    healthy.writes(400, 0, 4000);
    JsonNode busy = check(NO_FAILURES);

    assertThat(idle.path("findings")).isEmpty();
    assertThat(idle.path("notJudged").findValuesAsText("reason")).containsExactly("too_few_writes");
    assertThat(busy.path("findings")).isEmpty();
    assertThat(busy.path("notJudged")).isEmpty();
    assertThat(busy.at("/shards/shard2/writesPerSecond").asDouble()).isCloseTo(100, within(10.0));
  }

  @Test
  void findingsComeWorstFirstAndEachHasItsPlan() {
    healthy.writes(80, 0, 4000).writes(100, 2000, 3000);
    cluster.sharded("db.tenants", "{k: 1}").stores(4, 0, 4000).stores(6, 1500, 1501);
    cluster.sharded("db.events", "{at: 1}").stores(1.5, 0, 4000);
    cluster.sharded("db.tickets", "{k: 1}").stores(1.5, 0, 5);
    cluster.unsharded("db.logs").stores(400, 0, 4000);

    assertThat(findings(check(NO_FAILURES)))
        .containsExactly(
            "hot_shard/shard2 warning move_ranges",
            "monotonic_key/db.events warning reshard",
            "low_cardinality/db.tickets warning refine",
            "jumbo_forecast/db.tenants warning refine",
            "bytes_imbalance/db.tenants warning refine",
            "bytes_imbalance/db.logs info shard");
  }

  @Test
  void moreCollectionsThanOneTurnPlansAllGetAPlan() {
    IntStream.range(0, 10).forEach(i -> cluster.sharded("db.t" + i, "{k: 1}").stores(1.5, 0, 5));

    assertThat(findings(check(NO_FAILURES))).hasSize(10).allMatch(one -> one.endsWith("refine"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ON                     | 0 | bytes_imbalance/db.healthy info wait_for_balancer     |
          ON                     | 2 | bytes_imbalance/db.healthy info wait_for_balancer     |
          ON                     | 3 | bytes_imbalance/db.healthy warning inspect_balancer   | balancer_failing/db.healthy warning inspect_balancer
          OFF_FOR_THE_COLLECTION | 0 | bytes_imbalance/db.healthy warning start_balancer     | balancer_off/db.healthy warning start_balancer
          MIGRATIONS_FORBIDDEN   | 0 | bytes_imbalance/db.healthy warning start_balancer     | balancer_off/db.healthy warning start_balancer
          OFF_FOR_THE_CLUSTER    | 0 | bytes_imbalance/db.healthy warning start_balancer     | balancer_off/cluster warning start_balancer
          """)
  void unevenBytesAreBlamedOnWhatStopsTheBalancer(
      Balancing balancing, int failures, String uneven, String cause) {
    healthy.stores(4, 0, 1000).balancing = balancing;

    JsonNode report =
        check(
            new BalancerLog(
                null,
                Map.of("db.healthy", new BalancerLog.Failures(failures, ModelCluster.START, ""))));

    assertThat(findings(report))
        .containsExactlyElementsOf(
            Stream.concat(Stream.of(uneven), Stream.ofNullable(cause)).toList());
    assertThat(report.path("findings").valueStream().map(one -> one.at("/plan/id")).distinct())
        .hasSize(1);
  }

  @Test
  void aStoppedBalancerAloneIsOnlyWorthKnowingAndItsCollectionsNameStaysText() {
    cluster.sharded("db.a\"); drop(\"", "{k: 1}").stores(2, 0, 4000).balancing =
        Balancing.OFF_FOR_THE_COLLECTION;

    JsonNode finding = check(NO_FAILURES).at("/findings/0");

    assertThat(finding.path("severity").asText()).isEqualTo("info");
    assertThat(finding.path("commands").asText())
        .isEqualTo("sh.enableBalancing(\"db.a\\\"); drop(\\\"\")");
  }

  @Test
  void forbiddenMigrationsHaveTheirOwnSwitch() {
    healthy.balancing = Balancing.MIGRATIONS_FORBIDDEN;

    JsonNode finding = check(NO_FAILURES).at("/findings/0");

    assertThat(finding.path("commands").asText())
        .isEqualTo("db.adminCommand({setAllowMigrations: \"db.healthy\", allowMigrations: true})");
    assertThat(finding.at("/plan/undo").asText()).contains("allowMigrations: false");
  }

  @Test
  void bytesThatZonesKeepApartAreNotOutOfBalance() {
    var zoned = new ModelCluster(1, "big", "", "", "");
    zoned.sharded("db.c", "{k: 1}").zone("big", 0, 1000).stores(6, 0, 1000).stores(2, 1000, 4000);

    assertThat(Examiner.examine(zoned.inspection(20, NO_FAILURES), RuleSettings.DEFAULT).worst())
        .isEmpty();
  }

  @Test
  void whatCouldNotBeJudgedIsSaid() {
    cluster.sharded("db.unsized", "{k: 1}");
    cluster.sharded("db.tiny", "{k: 1}").stores(0.1, 0, 5);
    cluster.sharded("db.unsampled", "{k: 1}").stores(2, 0, 5);
    Inspection inspection = cluster.inspection(0, null);
    inspection.catalog().removeSample("db.unsampled");
    List<String> listed =
        Stream.concat(inspection.namespaces().stream(), Stream.of("db.unread")).toList();

    Checkup checkup =
        Examiner.examine(
            new Inspection(
                inspection.catalog(), inspection.scope(), listed, inspection.excerpt(), null),
            RuleSettings.DEFAULT);

    assertThat(checkup.worst()).isEmpty();
    assertThat(checkup.blind())
        .isEqualTo(
            Map.of(
                BlindSpot.STREAM_STALLED, List.of(),
                BlindSpot.BALANCER_LOG, List.of(),
                BlindSpot.NO_SIZES, List.of("db.unsized"),
                BlindSpot.TOO_FEW_DOCUMENTS, List.of("db.tiny"),
                BlindSpot.NO_SAMPLE, List.of("db.unsampled"),
                BlindSpot.OUT_OF_TIME, List.of("db.unread")));
  }

  @Test
  void aKeyThatItsWritesShowToRiseIsNotAlsoCalledUnjudged() {
    cluster.sharded("db.young", "{at: 1}").stores(0.1, 0, 5).writes(30, 0, 4000);

    JsonNode report = check(NO_FAILURES);

    assertThat(findings(report)).contains("monotonic_key/db.young warning reshard");
    assertThat(report.path("notJudged"))
        .filteredOn(part -> part.at("/namespaces/0").asText().equals("db.young"))
        .map(part -> part.path("summary").asText())
        .containsExactly(
            "The stored keys of these collections: they held too few documents, so only their new"
                + " writes could show a key that is coarse or rises.");
  }

  @Test
  void aStreamTooBusyToReadOneSliceStillShowsTheHotShard() {
    healthy.writes(400, 0, 4000).writes(400, 0, 1000);

    Checkup checkup = Examiner.examine(cluster.inspection(4, NO_FAILURES), RuleSettings.DEFAULT);

    assertThat(checkup.alerts()).extracting(Alert::subject).containsExactly("shard0");
    assertThat(checkup.blind()).containsOnlyKeys(BlindSpot.STREAM_TOO_BUSY);
  }

  private JsonNode check(BalancerLog log) {
    return CheckupJson.of(
        Examiner.examine(cluster.inspection(30, log), RuleSettings.DEFAULT), "c", List.of());
  }

  private static List<String> findings(JsonNode report) {
    return report
        .path("findings")
        .valueStream()
        .map(
            one ->
                String.join(
                    " ",
                    one.path("id").asText().substring("c/".length()),
                    one.path("severity").asText(),
                    one.at("/plan/cure").asText()))
        .toList();
  }

  @Test
  void aReviewOfTheSameLookGivesLessToAShardWithLessCapacity() {
    cluster.sharded("db.orders", "{k: 1}").writes(160, 0, 4000).writes(120, 1200, 1700);
    RuleSettings small = RuleSettings.DEFAULT.withCapacities(Map.of("shard2", 60.0));

    ReviewInput input = cluster.inspection(60, NO_FAILURES).reviewInputOf("db.orders", small);

    Map<String, Double> predicted = Reviewer.review(input).advice().plan().prediction().together();
    assertThat(predicted.get("shard2")).as("an even share is 70").isLessThan(50);
    assertThat(predicted.get("shard1")).isLessThan(90);
  }
}
