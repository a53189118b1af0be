package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Horizon;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.store.CellUpgrade;
import io.shardwatch.store.StoredFormats;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Runs one fold for each input partition of its task. */
final class FoldProcessor extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  private static final Duration TICK = Duration.ofSeconds(1);

  /**
   * A partition that is silent or whose time stands still is drained, so that the judge can go on.
   * Silence is counted in ticks, since a long commit is none.
   */
  private static final int DRAIN_AFTER_SILENT_TICKS = 2;

  private static final long DRAIN_WHEN_STUCK_MILLIS = 15_000;

  /** Of its key and of its value. With the reason, they fit a broker's default limit of 1 MB. */
  private static final int MAX_DEAD_LETTER_BYTES = 400_000;

  private static final int MAX_REASON_BYTES = 10_000;

  private final MonitorConfig config;
  private final Catalog catalog;
  private final CatalogGate gate;
  private final MonitorListener listener;

  /** A task has one partition of each topic. */
  private final Map<String, Lane> byTopic = new HashMap<>();

  private final Map<String, Lane> lanes = new HashMap<>();

  FoldProcessor(MonitorConfig config, Catalog catalog, CatalogGate gate, MonitorListener listener) {
    this.catalog = catalog;
    this.gate = gate;
    this.config = config;
    this.listener = listener;
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    super.init(context);
    byTopic.clear();
    lanes.clear();
    CellUpgrade.moveMarks(shelves().bytesOn("cell"), shelves().open("token", String.class));
    Fold.partitionsOn(shelves()).forEach(this::lane);
    CommitHook hook = context.getStateStore(MonitorTopology.COMMIT_HOOK);
    hook.beforeEachCommit(() -> lanes.values().forEach(lane -> lane.fold.save()));
    context.schedule(
        TICK,
        PunctuationType.WALL_CLOCK_TIME,
        now -> {
          lanes.values().forEach(lane -> lane.tick(now));
          if (lanes.values().stream().anyMatch(lane -> lane.fold.hasUnsavedChanges())) {
            hook.requireCommits();
          }
        });
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    RecordMetadata source = context().recordMetadata().orElseThrow();
    Lane lane = byTopic.get(source.topic());
    if (lane == null) {
      lane = lane(MonitorTopology.partitionName(source.topic(), source.partition()));
      byTopic.put(source.topic(), lane);
    }
    FeedRecord decoded =
        lane.horizon.check(
            FeedDecoder.decode(record.key(), record.value()), latestKnown(lane, record));
    if (decoded instanceof FeedRecord.Write write) {
      gate.await(write.time());
    } else if (decoded instanceof FeedRecord.Malformed malformed) {
      deadLetter(record, lane.name, source.offset(), malformed.reason());
    }
    lane.silentTicks = 0;
    lane.fold.accept(decoded, source.offset());
  }

  /** With the catalog's word, a cluster whose own clock is set wrongly loses nothing. */
  private long latestKnown(Lane lane, Record<byte[], byte[]> record) {
    long produced = Math.min(record.timestamp(), context().currentSystemTimeMs()) / 1000;
    return Math.max(produced, Math.max(lane.fold.second(), catalog.completeAsOf().seconds()));
  }

  private void deadLetter(
      Record<byte[], byte[]> record, String partition, long offset, String reason) {
    var headers = new RecordHeaders();
    Map.of(
            "formatVersion",
            "1",
            "reason",
            reason,
            "partition",
            partition,
            "offset",
            Long.toString(offset))
        .forEach(
            (name, value) ->
                headers.add("shardwatch." + name, cut(value.getBytes(UTF_8), MAX_REASON_BYTES)));
    context()
        .forward(
            new Record<>(
                cut(record.key(), MAX_DEAD_LETTER_BYTES),
                cut(record.value(), MAX_DEAD_LETTER_BYTES),
                context().currentSystemTimeMs(),
                headers),
            MonitorTopology.DEAD_LETTERS_SINK);
    listener.rejected(partition, offset, reason);
  }

  private static byte @Nullable [] cut(byte @Nullable [] bytes, int most) {
    return bytes == null ? null : Arrays.copyOf(bytes, Math.min(bytes.length, most));
  }

  private Lane lane(String name) {
    return lanes.computeIfAbsent(name, Lane::new);
  }

  private StoreShelves shelves() {
    return new StoreShelves(context().getStateStore(MonitorTopology.FOLD_STORE));
  }

  private final class Lane {
    private final String name;
    private final Fold fold;
    private final Horizon horizon = new Horizon();
    private long silentTicks;
    private long lastSentMillis;

    Lane(String name) {
      this.name = name;
      this.fold =
          new Fold(
              name,
              catalog,
              config.scope(),
              config.rules().sketchHoldSeconds(),
              shelves(),
              this::send);
    }

    void tick(long now) {
      if (silentTicks++ >= DRAIN_AFTER_SILENT_TICKS
          || now - lastSentMillis >= DRAIN_WHEN_STUCK_MILLIS) {
        fold.drain();
      }
    }

    private void send(Summary summary) {
      lastSentMillis = context().currentSystemTimeMs();
      context()
          .forward(
              new Record<>(
                  name.getBytes(UTF_8), StoredFormats.SUMMARY.write(summary), lastSentMillis),
              MonitorTopology.SUMMARIES_SINK);
    }
  }
}
