package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.BrokerProcess;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.ReplayedShop;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.FeedRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Instances of {@code run} and their broker are killed while events flow and connectors replay. */
@Tag("full")
class KafkaFaultsIT {
  /** The last one stays empty, and must hold nobody back. */
  private static final int PARTITIONS = 4;

  private static final int STAGES = 6;
  private static final int BATCH = 1000;

  @TempDir Path directory;
  private final Random random = new Random(6);
  private final Map<String, Launched> instances = new TreeMap<>();
  private ReplayedShop shop;
  private BrokerProcess broker;
  private Topics topics;
  private KafkaProducer<byte[], byte[]> producer;
  private int sent;
  private int replayed;

  private interface Fault {
    void strike() throws Exception;
  }

  @BeforeEach
  void startBroker() throws Exception {
    shop = ReplayedShop.get(directory);
    broker = new BrokerProcess(directory.resolve("kafka"));
    topics = shop.prepare(broker.access(), "default", PARTITIONS);
    producer = broker.access().writer();
  }

  @AfterEach
  void killAll() {
    instances.values().forEach(Launched::close);
    producer.close(Duration.ZERO);
    broker.close();
  }

  @Test
  void totalsAndAlertsEndAsInReplayAndEveryInstanceAnswers() throws Exception {
    start("a");
    start("b");
    stage(() -> {});
    instances
        .values()
        .forEach(run -> run.eventually(60, () -> assertThat(processed(run)).isPositive()));
    String standby =
        instances.keySet().stream().filter(name -> !isJudge(name)).findFirst().orElseThrow();
    Cli muted =
        Cli.run(
            "mute",
            "--monitor=" + instances.get(standby).url(),
            "--namespace=app.other",
            "--for=300d",
            "--reason=a bulk load");
    assertThat(muted.status()).as(muted.err()).isZero();
    stage(() -> start(kill(judge())));
    stage(
        () -> {
          broker.close();
          broker.start();
        });
    stage(() -> kill(judge()));
    stage(() -> start("c"));
    stage(
        () ->
            start(
                kill(
                    instances.keySet().stream()
                        .filter(name -> !isJudge(name))
                        .findFirst()
                        .orElseThrow())));

    assertThat(instances).hasSize(2);
    for (Launched run : instances.values()) {
      run.eventually(
          120,
          () -> {
            JsonNode status = run.json("/api/status");
            assertThat(status.path("writes")).isEqualTo(shop.replayed().path("writes"));
            assertThat(status.at("/events/duplicates").asInt()).isEqualTo(replayed);
            assertThat(status.path("firing").valueStream().map(alert -> alert.path("id")))
                .isEqualTo(
                    shop.replayed()
                        .path("firing")
                        .valueStream()
                        .map(alert -> alert.path("id"))
                        .toList());
            assertThat(run.json("/api/mutes").findValuesAsText("reason"))
                .containsExactly("a bulk load");
            assertThat(run.get("/collection?ns=app.states")).contains("low_cardinality", "<svg");
            assertThat(
                    run.json("/api/review?ns=app.states")
                        .at("/keys/0/topValues/0/share")
                        .asDouble())
                .as("lost slices bias no share")
                .isCloseTo(0.125, within(0.015));
          });
    }
    assertThat(instances.keySet().stream().filter(this::isJudge)).hasSize(1);
    assertAlertsAsInReplay();
    Map<String, String> links = assertOneConsole();
    for (Launched run : instances.values()) {
      assertThat(run.stop().status()).isZero();
    }

    start("c");
    Launched restarted = instances.get("c");
    links.forEach(
        (path, text) ->
            restarted.eventually(120, () -> assertThat(restarted.get(path)).contains(text)));
  }

  /**
   * The instance without the judge saves a review, and has the same charts and incidents.
   *
   * @return their addresses, each with a text of its page
   */
  private Map<String, String> assertOneConsole() throws Exception {
    Map<Boolean, Launched> byRole =
        instances.keySet().stream().collect(Collectors.toMap(this::isJudge, instances::get));
    Launched judge = byRole.get(true);
    Launched other = byRole.get(false);
    String review = '/' + Http.submit(other.url() + "/save-review", "ns=app.states");
    assertThat(other.get(review)).contains("Saved by hand").isEqualTo(judge.get(review));
    for (String series :
        List.of("/api/series?metric=writes", "/api/series?metric=writes&ns=app.states")) {
      assertThat(judge.json(series).at("/shards/shard0/rates"))
          .filteredOn(JsonNode::isNumber)
          .hasSizeGreaterThan(40);
      other.eventually(30, () -> assertThat(other.json(series)).isEqualTo(judge.json(series)));
    }
    Map<String, String> links = new TreeMap<>(Map.of(review, "Saved by hand"));
    for (JsonNode incident : judge.json("/api/incidents")) {
      String path = "/incident?id=" + incident.path("id").asText();
      assertThat(other.get(path)).contains("Timeline", "fired");
      links.put(path, "Timeline");
    }
    assertThat(links).hasSizeGreaterThan(1);
    return links;
  }

  /** Sends a part of the events, with the fault at a random moment, and waits for the judge. */
  private void stage(Fault fault) throws Exception {
    int end = Math.min(shop.writes().size(), sent + shop.writes().size() / STAGES + 1);
    int strikeAt = sent + (end - sent) / 4 + random.nextInt((end - sent) / 2);
    sendUntil(strikeAt);
    Thread.sleep(random.nextInt(1000));
    fault.strike();
    replay(write -> write.namespace().equals("app.orders"));
    replay(write -> !write.namespace().equals("app.orders"));
    sendUntil(end);
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              assertThat(instances.keySet()).anyMatch(this::isJudge);
              for (Launched run : instances.values()) {
                assertThat(run.json("/api/status").at("/events/counted").asInt())
                    .isGreaterThan(strikeAt);
              }
            });
  }

  private void sendUntil(int end) throws InterruptedException {
    while (sent < end) {
      send(shop.writes().get(sent++));
      Thread.sleep(sent % BATCH == 0 ? 50 : 0);
    }
    producer.flush();
  }

  /** As one of several connectors does after a crash. */
  private void replay(Predicate<FeedRecord.Write> itsOwn) {
    List<FeedRecord.Write> again =
        shop.writes().subList(sent - random.nextInt(500, 3000), sent).stream()
            .filter(itsOwn)
            .toList();
    again.forEach(this::send);
    replayed += again.size();
  }

  private void send(FeedRecord.Write write) {
    producer.send(ReplayedShop.recordOf(write, topics, PARTITIONS - 1));
  }

  /** A lost slice of sketches may move a key alert by one step. */
  private void assertAlertsAsInReplay() {
    Comparator<JsonNode> bySubject = Comparator.comparing(alert -> alert.path("id").asText());
    List<JsonNode> expected = shop.alerts().stream().sorted(bySubject).toList();
    assertThat(ReplayedShop.alertsIn(broker.access(), topics).stream().sorted(bySubject).toList())
        .zipSatisfy(
            expected,
            (alert, same) -> {
              assertThat(alert.path("id") + " " + alert.path("state"))
                  .isEqualTo(same.path("id") + " " + same.path("state"));
              assertThat(Instant.parse(alert.path("at").asText()))
                  .isCloseTo(
                      Instant.parse(same.path("at").asText()), within(30, ChronoUnit.SECONDS));
            });
  }

  private void start(String name) throws IOException {
    // The two time-outs only shorten the wait for an instance that has died.
    instances.put(
        name,
        new Launched(
            directory,
            "run",
            "--kafka=" + broker.access().servers(),
            "--data-dir=" + name,
            "--port=0",
            "--kafka-option=consumer.session.timeout.ms=6000",
            "--kafka-option=consumer.heartbeat.interval.ms=1000",
            "--kafka-option=producer.transaction.timeout.ms=10000"));
  }

  private String kill(String name) {
    instances.remove(name).close();
    return name;
  }

  private String judge() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> instances.keySet().stream().filter(this::isJudge).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  private boolean isJudge(String name) {
    return metricsOf(instances.get(name)).contains("shardwatch_events_total");
  }

  private static double processed(Launched run) {
    return Pattern.compile("(?m)^kafka_stream_thread_process_total\\S* (\\S+)")
        .matcher(metricsOf(run))
        .results()
        .mapToDouble(series -> Double.parseDouble(series.group(1)))
        .sum();
  }

  private static String metricsOf(Launched run) {
    try {
      return run.get("/metrics");
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(run.err(), e);
    }
  }
}
