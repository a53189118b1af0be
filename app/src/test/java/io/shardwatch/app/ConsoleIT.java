package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.commands.DemoShop;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Browser;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.PageCheck;
import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.model.Figures;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.simulation.Story;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/**
 * An operator follows the demo's story in a browser, by keyboard alone. The tests are its chapters.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@BesideTheCluster
class ConsoleIT {

  private static final long END = Instant.parse("2027-01-15T09:00:00Z").getEpochSecond();

  private Story story;
  private long start;
  private StagedMonitor monitor;
  private Browser browser;
  private String incidentUrl;
  private String reviewUrl;
  private String reviewText;

  @BeforeAll
  void open(@TempDir Path directory) throws IOException {
    story = DemoShop.load().storyUntil(END);
    start = story.time();
    monitor = new StagedMonitor(new Catalog(), DemoShop.SCOPE, null);
    browser = new Browser(directory);
  }

  @AfterEach
  void noScriptFailedAndNothingWasBlocked() {
    assertThat(browser.errors())
        .filteredOn(error -> !error.contains("the server responded with a status of"))
        .isEmpty();
  }

  @AfterAll
  void close() {
    browser.close();
    monitor.close();
  }

  @Test
  @Order(1)
  void anOpenOverviewFollowsTheMonitorFromItsStart() {
    browser.open(monitor.url());
    assertThat(browser.text("main")).contains("still starting", "tries again by itself");

    playUntil(2);
    browser.eventually(
        () -> assertThat(browser.text("h1")).isEqualTo("No alert is firing on 4 shards"));
    assertThat(browser.text("#freshness")).matches("Data as of 08:02:00 UTC, \\d+ s ago");

    browser.tabTo("#search", "").type("shop");
    playUntil(20);
    browser
        .refresh()
        .eventually(
            () -> assertThat(browser.text("#open")).contains("Heating up: shard2 (writes)"));
    browser.eventually(() -> assertThat(browser.title()).matches("\\(\\d\\) Overview.*"));
    assertThat(browser.run("return document.activeElement.value"))
        .as("typing goes on")
        .isEqualTo("shop");
  }

  @Test
  @Order(2)
  void aForecastIsDrawnAndEachFigureHasItsTime() throws Exception {
    JsonNode forecast = alert("hot_shard_forecast");
    browser.open(monitor.url());

    assertThat(browser.texts(".tile strong"))
        .containsExactly("shard2", "shard0", "shard1", "shard3");
    assertThat(browser.text("#tile-shard2 .badge"))
        .isEqualTo("Expected hot at " + minuteOf(forecast.path("expectedAt")) + " UTC");
    assertThat(browser.find("#tile-shard2 .plot").getAccessibleName())
        .contains("Expected at its line from " + minuteOf(forecast.at("/expectedRange/earliest")));
    assertThat(browser.text("#open"))
        .contains(
            "As of "
                + minuteOf(forecast.path("at"))
                + ":00 UTC: "
                + forecast.path("summary").asText());
    assertThat(browser.text(".legend")).contains("Figures are as of 08:20:00 UTC");
  }

  @Test
  @Order(3)
  void theArrowKeysReadAllChartsAndAHoleReadsAsUnknown() throws Exception {
    JsonNode shard = json("/api/series?metric=writes").at("/shards/shard1");
    int earlier = shard.path("rates").size() - 3;

    browser.tabTo("#charts", "").type(Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.ARROW_LEFT);
    assertThat(browser.text("#tile-shard1 .figures"))
        .isEqualTo(
            "08:18: %s, hot from %s"
                .formatted(
                    Figures.rate(shard.path("rates").path(earlier).asDouble()),
                    Figures.amount(shard.path("hotLines").path(earlier).asDouble())));

    browser.type(Keys.HOME);
    assertThat(browser.text("#tile-shard1 .figures")).isEqualTo("07:21: not known");

    browser
        .follow(".choices a", "Reads")
        .eventually(() -> assertThat(browser.text("#tile-shard1")).contains("reads/s"));
    browser.follow(".choices a", "30d");
    assertThat(browser.url()).endsWith("/?metric=reads&range=30d");
  }

  @Test
  @Order(4)
  void aSilentFeedIsUnmistakableAndNothingCountsDownToThePast() throws Exception {
    browser.open(monitor.url());
    monitor.silentFor(3600);

    browser
        .refresh()
        .eventually(
            () ->
                assertThat(browser.text("#notices .critical"))
                    .startsWith("The change feed has been silent since 08:20:00 UTC."));
    assertThat(browser.title()).startsWith("(stale)");
    assertThat(browser.text("#freshness")).endsWith("60 min ago");
    assertThat(browser.text("main"))
        .contains("Last seen heating")
        .doesNotContain("in about", "Expected hot");
    browser.screenshot("stale");
    monitor.silentFor(0);
  }

  @Test
  @Order(5)
  void everyAlertLeadsToItsOwnCommandsWhole() throws Exception {
    playUntil(32);

    List<JsonNode> ofOrders =
        json("/api/alerts")
            .valueStream()
            .filter(alert -> alert.path("namespace").asText().equals("shop.orders"))
            .toList();
    assertThat(ofOrders).hasSizeGreaterThanOrEqualTo(2);
    for (JsonNode alert : List.of(alert("hot_key"), alert("hot_shard"), alert("monotonic_key"))) {
      String group = "#group-" + alert.at("/plan/id").asText();
      browser.open(alert.path("url").asText());
      assertThat(browser.text(group)).contains(alert.path("summary").asText());
      assertThat(browser.copy(group)).isEqualTo(alert.path("commands").asText()).endsWith("})();");
    }
    incidentUrl = alert("hot_shard").path("url").asText();
    JsonNode plan = alert("hot_shard").path("plan");
    browser.open(incidentUrl);
    assertThat(browser.text(".progress [aria-current]")).isEqualTo("Not started");
    assertThat(browser.texts(".plan .bars tr"))
        .anyMatch(
            row ->
                row.startsWith(
                    "shard2 %s %s "
                        .formatted(
                            amount(plan.at("/before/shard2")),
                            amount(plan.at("/predictedAlone/shard2")))));
    PageCheck.lookAt(browser, "incident");
  }

  @Test
  @Order(6)
  void theHeatmapNamesTheHotValueBesideWhatItStores() throws Exception {
    browser.follow("a", "Heatmap of shop.orders");

    assertThat(browser.texts(".heatmap .noted"))
        .singleElement()
        .asString()
        .matches("\\{merchantId: 12345} Named by an alert \\d+% .*B");
    assertThat(
            browser.run(
                "return document.querySelector('.level7.cell').closest('tr').matches('.noted')"))
        .isEqualTo(true);
    assertThat(browser.texts(".scale li")).hasSize(7);
    assertThat(browser.texts(".heatmap .shard"))
        .hasSize(4)
        .allMatch(row -> row.matches("shard\\d \\d+% \\d+ MB"));
    assertThat(browser.text(".keys .recommended"))
        .startsWith("{merchantId: 1, _id: \"hashed\"} Recommended");
    assertThat(browser.text("#head .callout")).startsWith("Refine the key to");

    PageCheck.lookAt(browser, "collection");
  }

  @Test
  @Order(7)
  void anotherKeyIsTriedAndTheReviewIsSavedAndDownloaded() throws Exception {
    browser.tabTo("#key", "").type("{stauts: 1}", Keys.ENTER);
    browser.eventually(
        () ->
            assertThat(browser.text("#key-error"))
                .contains("shows the fields of {stauts: 1}", "nearest known field is 'status'"));

    browser.find("#key").clear();
    browser.tabTo("#key", "").type("{merchantId: 1, createdAt: 1}", Keys.ENTER);
    browser.eventually(
        () ->
            assertThat(browser.text("#tried"))
                .startsWith("Yours")
                .containsPattern("would leave one shard with [34]\\d%"));
    assertThat(browser.text(".keys .recommended")).startsWith("{merchantId: 1, _id: \"hashed\"}");

    browser.find("#key").clear();
    browser.tabTo("#key", "").type("{_id: 1}", Keys.ENTER);
    browser.eventually(() -> assertThat(browser.text("#tried")).contains("along one moving edge"));
    assertThat(browser.text(".keys")).contains("{_id: 1} Yours");
    assertThat(browser.text("#key-error")).isEmpty();
    String pictures = browser.text(".keys");

    reviewUrl = browser.follow("button", "Save it").url();
    reviewText = browser.text("main");
    assertThat(reviewText).contains("Saved by hand, 2027-01-15 08:32:00 UTC", pictures);

    Path file =
        browser.download(
            "one HTML file",
            "review-shop.orders-" + reviewUrl.replaceAll(".*saved=", "") + ".html");
    assertThat(browser.open(file.toUri().toString()).text(".keys")).isEqualTo(pictures);
    browser.screenshot("review-file");
  }

  @Test
  @Order(8)
  void theSameAddressesLaterShowTheOutcomeAndTheSameReview() throws Exception {
    browser.open(incidentUrl);
    playUntil(34);
    browser
        .refresh()
        .eventually(
            () -> assertThat(browser.text(".progress [aria-current]")).isEqualTo("Under way"));

    playUntil(60);
    browser
        .refresh()
        .eventually(
            () -> assertThat(browser.text("h1")).isEqualTo("Fixed Hot shard: shard2 (writes)"));
    JsonNode outcome =
        json("/api/incidents")
            .valueStream()
            .filter(incident -> incidentUrl.endsWith(incident.path("id").asText()))
            .findFirst()
            .orElseThrow()
            .path("outcome");
    assertThat(browser.text("#outcome"))
        .contains(
            "Before %s writes/s Predicted %s writes/s Measured %s writes/s"
                .formatted(
                    amount(outcome.path("before")),
                    amount(outcome.path("predicted")),
                    amount(outcome.path("measured"))));
    assertThat(browser.text("#timeline"))
        .containsSubsequence(
            "Heating up: shard2 (writes) fired",
            "Hot shard: shard2 (writes) fired",
            "The plan started",
            "The plan was carried out",
            "Fixed");
    assertThat(browser.texts(".copy")).as("no script of the past is on offer").isEmpty();
    PageCheck.lookAt(browser, "past-incident");
    assertThat(browser.follow("a", "When hot_shard fired").text(".callout"))
        .startsWith("Refine the key to");

    assertThat(browser.open(reviewUrl).text("main")).isEqualTo(reviewText);
    browser.open(monitor.url());
    PageCheck.lookAt(browser, "overview");
    assertThat(browser.follow("nav a", "Incidents").text("#past")).contains("Hot shard: shard2");
  }

  @Test
  @Order(9)
  void theTenantsPageHasTheBusiestFirstWithItsShardsAndWhatItStores() throws Exception {
    browser.open(monitor.url()).follow("nav a", "Tenants");

    assertThat(browser.texts("#tenants tbody tr").get(0))
        .startsWith("{merchantId: 12345}")
        .containsPattern("MB ± .* shard\\d \\d+%, shard\\d \\d+%")
        .endsWith("shop.orders");
    assertThat(json("/api/tenants?from=2h").at("/0/history/rates").size())
        .as("its history goes on through the refine")
        .isGreaterThan(45);
    PageCheck.lookAt(browser, "tenants");
  }

  @Test
  @Order(10)
  void aMistypedAddressHasAWayBack() {
    browser.open(monitor.url() + "/collection?ns=shop.ordres");
    assertThat(browser.text("h1")).isEqualTo("Not found");
    assertThat(browser.follow("main a", "shop.orders").text("h1")).isEqualTo("shop.orders");

    assertThat(browser.open(monitor.url() + "/collection/?ns=shop.orders").url())
        .isEqualTo(monitor.url() + "/collection?ns=shop.orders");

    browser.open(monitor.url() + "/no/such/page");
    assertThat(browser.follow("main a", "Back to the overview").url())
        .isEqualTo(monitor.url() + '/');
  }

  @Test
  @Order(20)
  void theCapacityPageAnswersAWhatIfWithItsScript() throws Exception {
    browser.open(monitor.url()).follow("nav a", "Capacity");
    assertThat(browser.text("#outlook")).contains("--capacity");

    browser.tabTo("#isolated input", "").type("{merchantId: 12345}", Keys.TAB, "1", Keys.ENTER);

    browser.eventually(
        () -> assertThat(browser.text("#answer")).contains("to itself", "Writes/s then"));
    assertThat(browser.copy("#answer")).contains("updateZoneKeyRange").endsWith("})();");
    PageCheck.lookAt(browser, "capacity");
  }

  @Test
  @Order(23)
  void anIncidentIsMutedFromItsPageUntilThatIsEnded() throws Exception {
    browser.open(alert("monotonic_key").path("url").asText());
    browser.tabTo("#mute [name=reason]", "").type("known", Keys.ENTER);
    browser.eventually(
        () ->
            assertThat(browser.text("#mutes"))
                .contains("All alerts about shop.clicks are muted", "known"));

    browser.tabTo("#mutes button", "End it").type(Keys.ENTER);
    browser.eventually(() -> assertThat(browser.text("#mutes")).isEmpty());
  }

  private void playUntil(int minute) {
    monitor.play(story, start + 60L * minute);
  }

  private JsonNode json(String path) throws Exception {
    return Cli.parse(Http.get(monitor.url() + path));
  }

  private JsonNode alert(String kind) throws Exception {
    return json("/api/alerts")
        .valueStream()
        .filter(alert -> alert.path("kind").asText().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  private static String minuteOf(JsonNode time) {
    return time.asText().substring(11, 16);
  }

  private static String amount(JsonNode figure) {
    return Figures.amount(figure.asDouble());
  }
}
