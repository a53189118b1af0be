package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.monitor.StatusBoard;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.model.Slices;
import io.shardwatch.model.Topics;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;

/**
 * What the monitor writes to Kafka for what it reads. The events come at their own pace, since a
 * backlog would let the store's cache absorb most of the changelog.
 */
final class TopicBytes {
  private static final String INPUT = "live";
  private static final int SETTLING_SECONDS = 25;
  private static final int MEASURED_SECONDS = 60;

  private TopicBytes() {}

  @SuppressWarnings("FutureReturnValueIgnored") // The count is checked.
  static List<Figure> measure(Bench bench) throws Exception {
    Workload workload = Workload.tenCollections(Workload.Keys.EVEN);
    Kafkas.createTopic(bench.kafka(), INPUT, 1);
    Topics topics = bench.newMonitor(workload);
    var board = new StatusBoard(Clock.systemUTC(), status -> {});
    try (var topology = Race.start(bench, topics, INPUT, board);
        var producer = bench.producer();
        Admin admin = Admin.create(bench.kafka().settings())) {
      long start = Slices.startOf(Instant.now().getEpochSecond());
      double began = Bench.now();
      Map<String, Long> before = Map.of();
      long sent = 0;
      for (int second = 1; second <= SETTLING_SECONDS + MEASURED_SECONDS; second++) {
        while (sent < (long) second * workload.rate()) {
          producer.send(workload.event(INPUT, start, sent++));
        }
        Thread.sleep(Math.max(0, Math.round(1000 * (began + second - Bench.now()))));
        topology.requireRunning();
        before = second == SETTLING_SECONDS ? sizes(admin) : before;
      }
      Map<String, Long> growth = sizes(admin);
      before.forEach((topic, bytes) -> growth.merge(topic, -bytes, Long::sum));
      long all = sent;
      Bench.when(Duration.ofSeconds(1), () -> Race.counted(board) == all);
      bench.note("Bytes in " + MEASURED_SECONDS + " s: " + growth);
      double input = growth.getOrDefault(INPUT, 0L);
      double own =
          growth.entrySet().stream()
              .filter(topic -> topic.getKey().startsWith(topics.applicationId()))
              .mapToLong(Map.Entry::getValue)
              .sum();
      double perKilobyteSecond = 1000.0 * MEASURED_SECONDS;
      return List.of(
          Figure.of(
                  "Bytes to summaries and changelogs, against input, at 50,000 events/s over 10"
                      + " collections",
                  Rounds.once(100 * own / input),
                  "%.2f%%")
              .against(
                  Rounds.once(own / perKilobyteSecond),
                  Rounds.once(input / perKilobyteSecond),
                  " kB/s")
              .atMost(2));
    }
  }

  /** On the broker's disk, and so compressed. */
  private static Map<String, Long> sizes(Admin admin) throws Exception {
    Map<String, Long> sizes = new TreeMap<>();
    List<Integer> brokers = admin.describeCluster().nodes().get().stream().map(Node::id).toList();
    admin.describeLogDirs(brokers).allDescriptions().get().values().stream()
        .flatMap(directories -> directories.values().stream())
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .forEach(log -> sizes.merge(log.getKey().topic(), log.getValue().size(), Long::sum));
    return sizes;
  }
}
