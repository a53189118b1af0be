package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the console and {@code /api/series} answer, without a browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleRoutesTest {

  private static final long START = Instant.parse("2027-01-15T08:00:00Z").getEpochSecond();
  private static final String ODD = "a.<b>\"&x=1\u202e";
  private static final String ODD_IN_A_URL = URLEncoder.encode(ODD, UTF_8);
  private static final String[] TOKEN = {"Authorization", "Bearer t0ken"};

  private StagedMonitor monitor;

  @BeforeAll
  void play() {
    var simulation =
        new Simulation(
            Scenario.parse(
                """
                shards: 3
                duration: 5m
                collections:
                  - name: '%s'
                    key: '{k: 1}'
                    writes: [{rate: 10, fields: {k: between 0 999}}, {rate: 60, fields: {k: one-of </script><img>}}]
                """
                    .formatted(ODD)),
            START,
            1);
    monitor = new StagedMonitor(simulation.catalog(), Scope.ALL, "t0ken");
    for (long second = START; second < START + 300; second++) {
      monitor.play(simulation.writesAt(second), second + 1);
    }
    monitor.showLatest();
  }

  @AfterAll
  void stop() {
    monitor.close();
  }

  @Test
  void namesAndKeyValuesStayTextUnderAPolicyThatRunsNothingElse() throws Exception {
    String incident =
        Cli.parse(get("/api/alerts").body()).at("/0/url").asText().replace(monitor.url(), "");
    for (String path :
        List.of(
            "/",
            "/incidents",
            "/tenants",
            incident,
            "/collection?ns=" + ODD_IN_A_URL,
            "/?q=%22%3E%3Cb%3E%3Cimg%3E")) {
      HttpResponse<String> page = get(path);

      assertThat(page.statusCode()).as(path).isEqualTo(200);
      assertThat(page.body())
          .as(path)
          .contains("&lt;/script&gt;&lt;img&gt;", "a.&lt;b&gt;")
          .doesNotContain("<img>", "a.<b>", "\u202e", " style=");
      assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe", "*", "http");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/,401",
    "/incidents,401",
    "/tenants,401",
    "/capacity,401",
    "/api/capacity,401",
    "/api/mutes,401",
    "/api/incident?id=x,401",
    "/api/tenants,401",
    "/incident?id=x,401",
    "/collection?ns=a.b,401",
    "/api/series?metric=writes,401",
    "/nope,401",
    "/runbook,200",
    "/assets/console.js,200",
    "/assets/uplot/dist/uPlot.iife.min.js,200"
  })
  void onlyWhatShowsNothingOfTheClusterIsServedWithoutTheToken(String path, int status)
      throws Exception {
    assertThat(Http.send("GET", monitor.url() + path).statusCode()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "/nope,There is nothing at /nope.",
    "/collection,No collection is known as",
    "/collection?ns=a.c,No collection is known as",
    "/collection?ns=config.chunks,not among the collections that this monitor watches",
    "/collection?ns=a.c&saved=1,No review of a.c is kept",
    "/incident?id=x,the last 200 are kept"
  })
  void whatDoesNotExistIsA404Page(String path, String reason) throws Exception {
    HttpResponse<String> page = get(path);

    assertThat(page.statusCode()).isEqualTo(404);
    assertThat(page.body()).contains(reason, "Back to the overview");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "from=2027-01-15T08:01:00Z&to=2027-01-15T08:03:00Z",
        "from=2027-01-15T09:01:00+01:00&to=2027-01-15T09:03:00%2B01:00",
        "from=1800000060&to=1800000180",
        "from=1800000060000&to=1800000180000",
        "from=4m&to=2m"
      })
  void aSeriesTakesTimesInEachUsualForm(String range) throws Exception {
    JsonNode series = Cli.parse(get("/api/series?metric=writes&" + range).body());

    assertThat(series.path("times"))
        .map(JsonNode::asText)
        .containsExactly("2027-01-15T08:02:00Z", "2027-01-15T08:03:00Z");
    assertThat(series.at("/shards/shard2/rates/0").asDouble()).isCloseTo(63.3, within(4.0));
    assertThat(series.at("/shards/shard2/hotLines/0").asDouble()).isEqualTo(50);
  }

  @Test
  void aSeriesIsOfTheLastHourAndHasNullForWhatIsNotKnown() throws Exception {
    JsonNode ofShards =
        Cli.parse(get("/api/series?metric=writes").body()).at("/shards/shard2/rates");
    JsonNode ofCollection = Cli.parse(get("/api/series?metric=writes&ns=" + ODD_IN_A_URL).body());

    assertThat(ofShards).hasSize(60).filteredOn(JsonNode::isNumber).hasSize(5);
    assertThat(ofCollection.at("/shards/shard2/rates")).isEqualTo(ofShards);
    assertThat(Cli.parse(get("/api/series?metric=reads").body()).at("/shards/shard2/rates"))
        .allMatch(JsonNode::isNull);
  }

  @ParameterizedTest
  @CsvSource({
    "ns=a.b,400,metric is writes",
    "metric=writes&from=yesterday,400,yesterday' is none of these",
    "metric=writes&from=99999999999999999999,400,is none of these",
    "metric=writes&from=1m&to=2m,400,from must be before to",
    "metric=writes&incident=x,400,give it alone",
    "metric=writes&ns=a.c,404,no collection is known"
  })
  void aSeriesThatCannotBeGivenSaysWhy(String query, int status, String reason) throws Exception {
    HttpResponse<String> answer = get("/api/series?" + query);

    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(answer.body()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "Sec-Fetch-Site,cross-site",
    "Sec-Fetch-Site,same-site",
    "Origin,http://localhost:1",
    "Origin,null"
  })
  void anotherSitesFormSavesNoReview(String header, String value) throws Exception {
    assertThat(
            Http.send("POST", monitor.url() + "/save-review", TOKEN[0], TOKEN[1], header, value)
                .statusCode())
        .isEqualTo(403);
  }

  @Test
  void aMuteIsAddedListedAndEndedFromTheCommandLine() {
    String added =
        mute("--namespace=" + ODD, "--tenant={k: 7}", "--for=2h", "--reason=an import").out();

    assertThat(added)
        .matches(
            "\\w{8} All alerts about a.<b>.* that name \\{k: 7} are muted from .* until .*: an"
                + " import\\R");
    assertThat(mute().out()).isEqualTo(added);
    assertThat(mute("--end=" + added.substring(0, 8)).status()).isZero();
    assertThat(mute().out()).isEmpty();
    assertThat(
            Cli.run(
                    "mute",
                    "--monitor=" + monitor.url(),
                    "--kind=hot_key",
                    "--for=1h",
                    "--reason=x")
                .refusal(1))
        .contains("401");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --for=1h --reason=x                             | needs a kind, a namespace
          --kind=hot_key --reason=x                       | needs one end
          --kind=hot_key --for=1h                         | needs a reason
          --kind=hot --for=1h --reason=x                  | is not an alert
          --shard=shard9 --for=1h --reason=x              | no shard 'shard9'
          --tenant=7 --for=1h --reason=x                  | is not a tenant
          --kind=hot_key --until=2020-01-01 --reason=x    | in the future
          --kind=hot_key --until=tomorrow --reason=x      | until needs a date
          """)
  void aMuteThatIsIncompleteOrWrongIsRefusedWithItsCause(String flags, String cause) {
    assertThat(mute(flags.split(" ", -1)).refusal(2)).contains(cause);
  }

  @Test
  void theOutlookSaysWhatIsMissingAndAWrongQuestionWhy() {
    Cli outlook = Cli.run("capacity", "--monitor=" + monitor.url(), "--token=t0ken");

    assertThat(outlook.out()).contains("Set --capacity", "| shard2 |", "which no split can divide");
    assertThat(Cli.run("capacity", "--add-shards=1", "--grows=2").refusal(2))
        .contains("ask one what-if");
    assertThat(Cli.run("capacity", "--add-shards=1.5").refusal(2)).contains("whole number");
  }

  @Test
  void filesThatAreDownloadedNameTheirClusterAndNoLinkLeavesAProxysPath() throws Exception {
    String id = Cli.parse(get("/api/alerts").body()).at("/0/incident").asText();

    assertThat(get("/api/incident?id=" + id).body())
        .contains("Incident " + id + " on test", "Timeline", "2027-01-15 08:0", "&lt;/script&gt;")
        .doesNotContain("<img>");
    assertThat(
            get("/api/review?format=markdown&ns=" + ODD_IN_A_URL)
                .body()
                .lines()
                .findFirst()
                .orElseThrow())
        .endsWith(" on test");
    for (String page : List.of("/", "/incidents", "/capacity", "/incident?id=" + id)) {
      assertThat(get(page).body())
          .as(page)
          .doesNotContainPattern("(href|src|action|data-series)=\"(/|http)");
    }
  }

  @Test
  void aWrongTokenGetsAPageAndOneWithAnAccentWorksAsABearerToken() throws Exception {
    assertThat(Http.send("GET", monitor.url() + "/", "Authorization", "Bearer x").body())
        .contains("<h1>The token is missing or wrong</h1>");
    try (var accented = new StagedMonitor(new Catalog(), Scope.ALL, "clé");
        var socket =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(accented.url()).getPort())) {
      socket
          .getOutputStream()
          .write("GET /api/mutes HTTP/1.0\r\nAuthorization: Bearer clé\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 200");
    }
  }

  private Cli mute(String... flags) {
    return Cli.run(
        Stream.concat(
                Stream.of("mute", "--monitor=" + monitor.url(), "--token=t0ken"), Stream.of(flags))
            .toArray());
  }

  private HttpResponse<String> get(String path) throws Exception {
    return Http.send("GET", monitor.url() + path, TOKEN);
  }
}
