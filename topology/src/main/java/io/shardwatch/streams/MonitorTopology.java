package io.shardwatch.streams;

import io.shardwatch.model.judge.Frontiers;
import java.util.Map;
import java.util.function.Supplier;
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
  static final String FOLD_STORE = "fold";
  static final String JUDGE_STORE = "judge";
  static final String SUMMARIES_SINK = "summaries-sink";
  static final String DEAD_LETTERS_SINK = "dead-letters-sink";
  static final String ALERTS_SINK = "alerts-sink";
  static final String CATALOG_EXPIRY_SINK = "catalog-expiry-sink";

  /** Small segments let compaction keep a changelog, and so a restart, short. */
  private static final Map<String, String> CHANGELOG =
      Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(32 << 20));

  /** The model takes its time from the events, so a record without a timestamp is no error. */
  private static final TimestampExtractor PRODUCE_TIME =
      (record, partitionTime) -> Math.max(0, record.timestamp());

  private MonitorTopology() {}

  /**
   * @param endOffsets the latest known ends of the input partitions; must not block
   */
  public static Topology build(
      MonitorConfig config, Supplier<Frontiers.EndOffsets> endOffsets, MonitorListener listener) {
    Topics topics = config.topics();
    var bytesIn = new ByteArrayDeserializer();
    var bytesOut = new ByteArraySerializer();
    return new Topology()
        .addGlobalStore(
            CatalogStore.builder(CATALOG_STORE),
            "catalog-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            topics.catalog(),
            "catalog-updater",
            CatalogStore.Updater::new)
        .addSource(
            AutoOffsetReset.earliest(),
            "changes-source",
            PRODUCE_TIME,
            bytesIn,
            bytesIn,
            config.inputs())
        .addProcessor("fold", () -> new FoldProcessor(config, listener), "changes-source")
        .addStateStore(store(Stores.inMemoryKeyValueStore(FOLD_STORE)), "fold")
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
            "judge", () -> new JudgeProcessor(config, endOffsets, listener), "summaries-source")
        .addStateStore(store(Stores.persistentKeyValueStore(JUDGE_STORE)), "judge")
        .addSink(ALERTS_SINK, topics.alerts(), bytesOut, bytesOut, "judge")
        .addSink(CATALOG_EXPIRY_SINK, topics.catalog(), bytesOut, bytesOut, "judge");
  }

  /** The settings that exact counts rest on. */
  public static Map<String, Object> streamsSettings(Topics topics) {
    return Map.of(
        StreamsConfig.APPLICATION_ID_CONFIG,
        topics.applicationId(),
        StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
        StreamsConfig.EXACTLY_ONCE_V2,
        StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
        1000,
        StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG,
        true,
        // A transaction must outlast a wait for the catalog.
        StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG),
        60_000,
        StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG),
        "lz4",
        // The judge waits for a new topic that matches the pattern, so find it soon.
        StreamsConfig.consumerPrefix(ConsumerConfig.METADATA_MAX_AGE_CONFIG),
        10_000,
        StreamsConfig.consumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG),
        15_000);
  }

  /** The name by which marks and end offsets know an input partition. */
  public static String partitionName(String topic, int partition) {
    return topic + '-' + partition;
  }

  private static StoreBuilder<KeyValueStore<String, byte[]>> store(
      KeyValueBytesStoreSupplier supplier) {
    return Stores.keyValueStoreBuilder(supplier, Serdes.String(), Serdes.ByteArray())
        .withCachingEnabled()
        .withLoggingEnabled(CHANGELOG);
  }
}
