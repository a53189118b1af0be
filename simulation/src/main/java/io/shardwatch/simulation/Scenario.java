package io.shardwatch.simulation;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * A cluster and the writes and reads that it takes. Shards are named shard0, shard1 and so on.
 *
 * @param zones each zone's shards. Every chunk is pinned to the zone that its shard is in
 * @param addShardAt when one more, empty shard joins
 * @param migrateEvery how often a balancer moves one chunk
 * @param operator only a {@link Story} has one
 */
public record Scenario(
    int shards,
    Duration duration,
    Map<String, List<Integer>> zones,
    @Nullable Duration addShardAt,
    @Nullable Duration migrateEvery,
    @Nullable Operator operator,
    List<Collection> collections) {

  /**
   * Someone who carries out the plan that the monitor has published for a sharded collection.
   *
   * @param at when they read the alerts, and take the first step
   * @param takes from the first step to the last
   */
  public record Operator(String namespace, Duration at, Duration takes) {}

  /**
   * The chunks divide the first flow's keys evenly, as they were when the scenario starts.
   *
   * @param key in mongosh syntax; null for an unsharded collection, which lives on shard0
   * @param storedMegabytes what it holds at the start, which only a {@link Story} tells
   */
  public record Collection(
      String name,
      @Nullable String key,
      int chunksPerShard,
      int storedMegabytes,
      List<Flow> writes,
      List<Flow> reads) {
    public Collection {
      writes = requireNonNullElse(writes, List.of());
      reads = requireNonNullElse(reads, List.of());
      chunksPerShard = Math.max(1, chunksPerShard);
    }

    @Nullable KeyPattern pattern() {
      return key == null ? null : KeyPattern.of(BsonDocument.parse(key));
    }
  }

  /**
   * One kind of write or read. Reads are not routed, so without {@code onShards} they go to every
   * shard. Their fields only make the filters of sampled queries.
   *
   * @param rate writes per second over time
   * @param onShards if set, the rate applies to each of these shards, and -1 stands for all. If
   *     not, writes go wherever their keys fall
   * @param perShard whether the rate is multiplied by the number of shards
   * @param wander the standard deviation of a slow random drift, as a share of the rate
   * @param wanderTime how long the drift takes to forget its past
   * @param week a factor for each day of the week, from the scenario's start
   * @param bytes of each write. Unless it is given, only an insert has a size
   * @param millis how long each read takes over time
   * @param fields how each field gets its values; see {@link FieldValues}
   */
  public record Flow(
      Curve rate,
      Operation operation,
      List<Integer> onShards,
      boolean perShard,
      double wander,
      Duration wanderTime,
      List<Double> week,
      List<Episode> episodes,
      int bytes,
      Curve millis,
      Map<String, String> fields) {
    public Flow {
      operation = requireNonNullElse(operation, Operation.INSERT);
      onShards = requireNonNullElse(onShards, List.of());
      fields = requireNonNullElse(fields, Map.of());
      wanderTime = requireNonNullElse(wanderTime, Duration.ofMinutes(3));
      millis = requireNonNullElse(millis, Curve.of(IntNode.valueOf(1)));
      bytes = bytes == 0 && operation == Operation.INSERT ? 200 : bytes;
      week = requireNonNullElse(week, List.of(1.0));
      episodes = requireNonNullElse(episodes, List.of());
      if (Objects.isNull(rate)) {
        throw new BadInputException("each read and write needs a rate");
      }
      fields.forEach((name, spec) -> FieldValues.check(name, spec));
      if (week.isEmpty()) {
        throw new BadInputException("a week needs a factor for each day");
      }
    }
  }

  public static final ObjectMapper YAML =
      YAMLMapper.builder()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .addModule(
              new SimpleModule()
                  .addDeserializer(
                      Duration.class,
                      new JsonDeserializer<>() {
                        @Override
                        public Duration deserialize(
                            JsonParser parser, DeserializationContext context) throws IOException {
                          return Durations.parse(parser.getText());
                        }
                      }))
          .build();

  public Scenario {
    zones = requireNonNullElse(zones, Map.of());
    duration = requireNonNullElse(duration, Duration.ZERO);
    collections = requireNonNullElse(collections, List.of());
  }

  /** For a scenario that comes with the program, in which a mistake is a bug. */
  public static Scenario parse(String yaml) {
    try {
      return YAML.readValue(yaml, Scenario.class);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public Scenario withShards(int count) {
    return new Scenario(count, duration, zones, addShardAt, migrateEvery, operator, collections);
  }

  public static String shardName(int index) {
    return "shard" + index;
  }
}
