package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.monitor.StatusBoard;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.model.Slices;
import io.shardwatch.model.Topics;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;

/**
 * What the monitor writes to Kafka for what it reads. The events come at their own pace, since a
 * backlog would let the store's cache absorb most of the changelog.
 */
final class TopicBytes {
  private static final String INPUT = "live";
  private static final int SETTLING_SECONDS = 25;
  private static final int ROUND_SECONDS = 60;

  private TopicBytes() {}

  @SuppressWarnings("FutureReturnValueIgnored") // The count is checked.
  static List<Figure> measure(Bench bench, int rounds) throws Exception {
    Workload workload = Workload.tenCollections(Workload.Keys.EVEN);
    Kafkas.createTopic(bench.kafka(), INPUT, 1);
    Topics topics = bench.newMonitor(workload);
    var board = new StatusBoard(Clock.systemUTC(), status -> {});
    try (var topology = Race.start(bench, topics, INPUT, board);
        var producer = bench.producer();
        Admin admin = Admin.create(bench.kafka().settings())) {
      long start = Slices.startOf(Instant.now().getEpochSecond());
      double began = Bench.now();
      List<Map<String, Long>> sizes = new ArrayList<>();
      long sent = 0;
      for (int second = 1; second <= SETTLING_SECONDS + rounds * ROUND_SECONDS; second++) {
        while (sent < (long) second * workload.rate()) {
          producer.send(workload.event(INPUT, start, sent++));
        }
        Thread.sleep(Math.max(0, Math.round(1000 * (began + second - Bench.now()))));
        topology.requireRunning();
        if (second >= SETTLING_SECONDS && (second - SETTLING_SECONDS) % ROUND_SECONDS == 0) {
          sizes.add(sizes(admin));
          bench.note("Bytes after " + second + " s: " + sizes.get(sizes.size() - 1));
        }
      }
      long all = sent;
      Bench.when(Duration.ofSeconds(1), () -> Race.counted(board) == all);
      Rounds own = kilobytesASecond(sizes, topic -> topic.startsWith(topics.applicationId()));
      Rounds input = kilobytesASecond(sizes, INPUT::equals);
      return List.of(
          Figure.of(
                  "Bytes to summaries and changelogs, against input, at 50,000 events/s over 10"
                      + " collections",
                  own.over(input).times(100),
                  "%.2f%%")
              .against(own, input, " kB/s")
              .atMost(2));
    }
  }

  /** How fast those topics grew from each look to the next. */
  private static Rounds kilobytesASecond(List<Map<String, Long>> sizes, Predicate<String> topics) {
    ToDoubleFunction<Map<String, Long>> bytes =
        look ->
            look.entrySet().stream()
                .filter(size -> topics.test(size.getKey()))
                .mapToDouble(Map.Entry::getValue)
                .sum();
    return Rounds.of(sizes.subList(1, sizes.size()), bytes)
        .minus(Rounds.of(sizes.subList(0, sizes.size() - 1), bytes))
        .times(1.0 / 1000 / ROUND_SECONDS);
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
