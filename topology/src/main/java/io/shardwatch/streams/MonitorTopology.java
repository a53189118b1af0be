package io.shardwatch.streams;

import io.shardwatch.model.Topics;
import io.shardwatch.model.engine.Watermarks;
import io.shardwatch.model.mongo.routing.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Builds the topology: a fold per input partition, then one judge. */
public final class MonitorTopology {
  static final String CATALOG_STORE = "catalog";
  static final String SAMPLE_STORE = "samples";
  static final String POLL_STORE = "polls";
  static final String FOLD_STORE = "fold";
  static final String COMMIT_HOOK = "fold-commit";
  static final String JUDGE_STORE = "judge";
  static final String SUMMARIES_SINK = "summaries-sink";
  static final String DEAD_LETTERS_SINK = "dead-letters-sink";
  static final String ALERTS_SINK = "alerts-sink";
  static final String CATALOG_EXPIRY_SINK = "catalog-expiry-sink";

  private static final int MAX_INSTANCES = 64;

  /** Small segments let compaction keep a changelog, and so a restart, short. */
  private static final Map<String, String> CHANGELOG =
      Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(32 << 20));

  /** The model takes its time from the events, so a record without a timestamp is no error. */
  private static final TimestampExtractor PRODUCE_TIME =
      (record, partitionTime) -> Math.max(0, record.timestamp());

  private MonitorTopology() {}

  /**
   * @param catalog empty; the topology fills it
   * @param endOffsets the latest known ends of the input partitions; must not block
   */
  public static Topology build(
      MonitorConfig config,
      Catalog catalog,
      Supplier<Watermarks.EndOffsets> endOffsets,
      MonitorListener listener) {
    Topics topics = config.topics();
    var gate = new CatalogGate(catalog);
    var bytesIn = new ByteArrayDeserializer();
    var bytesOut = new ByteArraySerializer();
    return new Topology()
        .addGlobalStore(
            new PlainStoreBuilder<>(CATALOG_STORE, () -> new CatalogStore(catalog)),
            "catalog-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            topics.catalog(),
            "catalog-updater",
            () -> new GlobalUpdater(CATALOG_STORE))
        .addSource(
            AutoOffsetReset.earliest(),
            "changes-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            config.inputs())
        .addProcessor(
            "fold", () -> new FoldProcessor(config, catalog, gate, listener), "changes-source")
        .addStateStore(store(Stores.inMemoryKeyValueStore(FOLD_STORE)), "fold")
        .addStateStore(new PlainStoreBuilder<>(COMMIT_HOOK, CommitHook::new), "fold")
        .addSink(SUMMARIES_SINK, topics.summaries(), bytesOut, bytesOut, "fold")
        .addSink(DEAD_LETTERS_SINK, topics.deadLetters(), bytesOut, bytesOut, "fold")
        .addSource(
            AutoOffsetReset.earliest(),
            "summaries-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            topics.summaries())
        .addProcessor(
            "judge",
            () -> new JudgeProcessor(config, catalog, endOffsets, listener),
            "summaries-source")
        .addStateStore(store(Stores.persistentKeyValueStore(JUDGE_STORE)), "judge")
        .addSink(ALERTS_SINK, topics.alerts(), bytesOut, bytesOut, "judge")
        .addSink(CATALOG_EXPIRY_SINK, topics.catalog(), bytesOut, bytesOut, "judge")
        // Sub-topologies are numbered in order, and stored state is found by number: add at the
        // end.
        .addGlobalStore(
            new PlainStoreBuilder<>(SAMPLE_STORE, () -> new SampleStore(catalog)),
            "samples-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            topics.samples(),
            "samples-updater",
            () -> new GlobalUpdater(SAMPLE_STORE))
        .addGlobalStore(
            new PlainStoreBuilder<>(POLL_STORE, () -> new PollStore(catalog.polls())),
            "polls-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            topics.load(),
            "polls-updater",
            () -> new GlobalUpdater(POLL_STORE));
  }

  /** The settings that exact counts, speed and several instances rest on. */
  public static Map<String, Object> streamsSettings(Topics topics) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.applicationId());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    // One for a fold and one for the judge, which on a large cluster have about as much to do.
    settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, 2);
    settings.put(StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG, true);
    settings.put(
        StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG, SegmentFittingAdmin.ForStreams.class);
    // Every instance keeps a copy of the state, to answer from and to take over with.
    settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, MAX_INSTANCES - 1);
    settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    // A transaction must outlast a wait for the catalog.
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 60_000);
    // The judge's tombstones are in a transaction, which stays open while a fold on its thread
    // waits for the catalog. Reading past them is safe, since what they delete has expired anyway.
    settings.put(
        StreamsConfig.globalConsumerPrefix(ConsumerConfig.ISOLATION_LEVEL_CONFIG),
        "read_uncommitted");
    // At a start, each look for an offset queues behind a fetch that waits this long.
    settings.put(StreamsConfig.globalConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 100);

    // Sketches have few repeats, so it takes entropy coding to shrink them.
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "zstd");
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_ZSTD_LEVEL_CONFIG), 1);
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 256 << 10);
    // The judge waits for a new topic that matches the pattern, so find it soon.
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.METADATA_MAX_AGE_CONFIG), 10_000);
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 15_000);
    // Each fold keeps its own time, so a task need not line its topics up by their timestamps.
    settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    // The default of 64 KiB takes a fetch in too many pieces.
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), 1 << 20);
    return settings;
  }

  /** The topics that Streams creates for the stores. */
  public static List<String> changelogs(Topics topics) {
    return Stream.of(FOLD_STORE, JUDGE_STORE)
        .map(store -> topics.applicationId() + '-' + store + "-changelog")
        .toList();
  }

  /** The name by which marks and end offsets know an input partition. */
  public static String partitionName(String topic, int partition) {
    return topic + '-' + partition;
  }

  private static StoreBuilder<KeyValueStore<String, byte[]>> store(
      KeyValueBytesStoreSupplier supplier) {
    return Stores.keyValueStoreBuilder(supplier, Serdes.String(), Serdes.ByteArray())
        .withLoggingEnabled(CHANGELOG);
  }
}
