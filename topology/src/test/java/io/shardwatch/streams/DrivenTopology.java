package io.shardwatch.streams;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Topics;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.Watermarks;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.ChangeEvents;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;

/** The real topology without a broker. The driver commits after every record. */
final class DrivenTopology implements MonitorListener, AutoCloseable {
  static final Topics TOPICS = new Topics("default");

  final Topology topology;
  final TopologyTestDriver driver;
  final TestInputTopic<byte[], byte[]> input;
  final List<String> rejections = new ArrayList<>();
  private Status status;

  DrivenTopology(Catalog catalog, Path stateDir, long wallClockSecond) {
    topology =
        MonitorTopology.build(
            new MonitorConfig(
                TOPICS,
                Feeds.of(TOPICS),
                Scope.ALL,
                RuleSettings.DEFAULT,
                new Links(""),
                Duration.ofDays(7)),
            catalog,
            () ->
                new Watermarks.EndOffsets(
                    0, Map.of(MonitorTopology.partitionName(TOPICS.changes(), 0), Long.MAX_VALUE)),
            this);
    var settings = new Properties();
    settings.putAll(MonitorTopology.streamsSettings(TOPICS));
    settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    driver = new TopologyTestDriver(topology, settings, Instant.ofEpochSecond(wallClockSecond));
    input =
        driver.createInputTopic(
            TOPICS.changes(), new ByteArraySerializer(), new ByteArraySerializer());
  }

  void send(FeedRecord.Write write, long producedSecond) {
    input.pipeInput(
        null, BsonBytes.of(ChangeEvents.of(write)), Instant.ofEpochSecond(producedSecond));
  }

  /** Lets time pass, so that the fold drains and the judge reports. */
  Status settled() {
    for (int tick = 0; tick < 4; tick++) {
      driver.advanceWallClockTime(Duration.ofSeconds(1));
    }
    return status;
  }

  @Override
  public void judged(Status latest, ClusterTime catalogCompleteAsOf, List<String> silentShards) {
    status = latest;
  }

  @Override
  public void judgeClosed() {}

  @Override
  public void rejected(String partition, long offset, String reason) {
    rejections.add(reason);
  }

  @Override
  public void close() {
    driver.close();
  }
}
