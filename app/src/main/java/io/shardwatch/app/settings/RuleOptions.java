package io.shardwatch.app.settings;

import io.shardwatch.app.support.Ranges;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.CollectionOverride;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.JumboLimits;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.forecast.ForecastLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The numbers that decide alerts. */
public final class RuleOptions {
  private static final Duration MAX_WINDOW = Duration.ofHours(1);

  @Option(
      names = "--capacity",
      paramLabel = "[SHARD=]RATE",
      split = ",",
      description = "The writes/s that every shard, or one shard, can take.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> capacities = new ArrayList<>();

  @Option(
      names = "--read-capacity",
      paramLabel = "[SHARD=]RATE",
      split = ",",
      description = "The same in reads/s.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> readCapacities = new ArrayList<>();

  @Option(
      names = "--write-bytes-capacity",
      paramLabel = "[SHARD=]SIZE",
      split = ",",
      description = "The same in written bytes a second, such as 50MB.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> byteCapacities = new ArrayList<>();

  @Option(
      names = "--busy-time-capacity",
      paramLabel = "[SHARD=]N",
      split = ",",
      description = "The same in seconds of operations a second.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> busyCapacities = new ArrayList<>();

  @Option(
      names = "--hot-ratio",
      paramLabel = "N",
      defaultValue = "2",
      description = "A shard is hot at this multiple of its peers' usual rate.")
  private double hotRatio;

  @Option(
      names = "--min-shard-rate",
      paramLabel = "RATE",
      defaultValue = "50",
      description = "Below these writes/s, skew alone is not hot.")
  private double minShardRate;

  @Option(
      names = "--min-read-rate",
      paramLabel = "RATE",
      defaultValue = "200",
      description = "The same in reads/s.")
  private double minReadRate;

  @Option(
      names = "--min-write-bytes",
      paramLabel = "SIZE",
      defaultValue = "1MB",
      description = "The same in written bytes a second.")
  private String minWriteBytes = "";

  @Option(
      names = "--min-busy-time",
      paramLabel = "N",
      defaultValue = "0.5",
      description = "The same in seconds of operations a second.")
  private double minBusyTime;

  @Option(
      names = "--critical-rate",
      paramLabel = "RATE",
      defaultValue = "1000",
      description = "From here a hot shard without a capacity is critical.")
  private double criticalRate;

  @Option(
      names = "--shard-window",
      paramLabel = "TIME",
      defaultValue = "1m",
      description = "The time over which shard rates are taken.")
  private Duration shardWindow;

  @Option(
      names = "--key-window",
      paramLabel = "TIME",
      defaultValue = "5m",
      description = "The time that the key rules look at.")
  private Duration keyWindow;

  @Option(
      names = "--min-key-writes",
      paramLabel = "N",
      defaultValue = "300",
      description = "The writes that the key window must hold.")
  private long minKeyWrites;

  @Option(
      names = "--min-key-rate",
      paramLabel = "RATE",
      defaultValue = "1",
      description = "The writes/s from which key rules apply.")
  private double minKeyRate;

  @Option(
      names = "--key-share",
      paramLabel = "SHARE",
      description = "The share that one value or edge may take. Default: 1/(N+1) on N shards.")
  private @Nullable Double keyShare;

  @Option(
      names = "--values-per-shard",
      paramLabel = "N",
      defaultValue = "10",
      description = "Fewer key values than this per shard is low cardinality.")
  private double valuesPerShard;

  @Option(
      names = "--warning-load",
      paramLabel = "SHARE",
      defaultValue = "0.1",
      description = "A key alert warns at this share of an average shard's load.")
  private double warningLoad;

  @Option(
      names = "--jumbo-share",
      paramLabel = "SHARE",
      defaultValue = "0.1",
      description = "How much of twice the chunk size a key value must hold for a jumbo forecast.")
  private double jumboShare;

  @Option(
      names = "--jumbo-horizon",
      paramLabel = "TIME",
      defaultValue = "7d",
      description = "How soon it must pass that size.")
  private Duration jumboHorizon;

  @Option(
      names = "--tenant-field",
      paramLabel = "FIELD=FIELD",
      split = ",",
      description = "Key fields of different names that hold the same tenants.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> tenantFields = new ArrayList<>();

  @Option(
      names = "--look-ahead",
      paramLabel = "N",
      defaultValue = "4",
      description = "A forecast looks this many times as far as its trend has lasted.")
  private double lookAhead;

  @Option(
      names = "--forecast-horizon",
      paramLabel = "TIME",
      defaultValue = "30d",
      description = "And never further than this.")
  private Duration forecastHorizon;

  @Option(
      names = "--significance",
      paramLabel = "N",
      defaultValue = "4.2",
      description =
          "How strong a rise must be for a warning. Higher is later, and less often false.")
  private double significance;

  @Option(
      names = "--fire-after",
      paramLabel = "TIME",
      defaultValue = "2m",
      description = "How long a condition must hold.")
  private Duration fireAfter;

  @Option(
      names = "--resolve-after",
      paramLabel = "TIME",
      defaultValue = "2m",
      description = "How long it must be clearly over.")
  private Duration resolveAfter;

  @Option(
      names = "--resolve-recurring-after",
      paramLabel = "TIME",
      defaultValue = "2h",
      description = "How long a shard that keeps getting hot must be cool, unless it was fixed.")
  private Duration resolveRecurringAfter;

  @Option(
      names = "--clear-ratio",
      paramLabel = "SHARE",
      defaultValue = "0.8",
      description = "Clearly over means below this share of the limit.")
  private double clearRatio;

  public RuleSettings settings(List<CollectionOverride> overrides) {
    return new RuleSettings(
        new Debounce(
            fireAfter.toSeconds(),
            resolveAfter.toSeconds(),
            Ranges.share("clear-ratio", clearRatio),
            resolveRecurringAfter.toSeconds()),
        new ShardLimits(
            window("shard-window", shardWindow, 1),
            Ranges.above("hot-ratio", hotRatio, 1),
            Ranges.above("critical-rate", criticalRate, 0),
            lines(),
            Metric.WRITES),
        new ForecastLimits(
            Ranges.above("look-ahead", lookAhead, 0),
            forecastHorizon.toSeconds(),
            Ranges.above("significance", significance, 0)),
        new KeyLimits(
            window("key-window", keyWindow, 2),
            (long) Ranges.above("min-key-writes", (double) minKeyWrites, 0),
            Ranges.above("min-key-rate", minKeyRate, 0),
            keyShare == null ? null : Ranges.share("key-share", keyShare),
            Ranges.above("values-per-shard", valuesPerShard, 0),
            Ranges.above("warning-load", warningLoad, 0),
            new JumboLimits(Ranges.share("jumbo-share", jumboShare), jumboHorizon.toSeconds())),
        overrides,
        joinedFields());
  }

  private Map<String, String> joinedFields() {
    Map<String, String> joined = new TreeMap<>();
    for (String group : tenantFields) {
      List<String> fields = Stream.of(group.split("=", -1)).map(String::strip).toList();
      if (fields.size() < 2 || fields.contains("")) {
        throw new BadInputException(
            "tenant-field joins two or more fields, as in tenantId=customerId; '"
                + group
                + "' does not");
      }
      for (String field : fields) {
        if (joined.put(field, fields.get(0)) != null) {
          throw new BadInputException(
              "tenant-field names " + field + " twice; join all its fields at once, as in a=b=c");
        }
      }
    }
    return joined;
  }

  private Map<Metric, ShardLimits.Lines> lines() {
    return Map.of(
        Metric.WRITES,
        new ShardLimits.Lines(
            Ranges.above("min-shard-rate", minShardRate, 0),
            byShard("capacity", capacities, Ranges::number)),
        Metric.READS,
        new ShardLimits.Lines(
            Ranges.above("min-read-rate", minReadRate, 0),
            byShard("read-capacity", readCapacities, Ranges::number)),
        Metric.WRITE_BYTES,
        new ShardLimits.Lines(
            Ranges.above("min-write-bytes", Ranges.bytes("min-write-bytes", minWriteBytes), 0),
            byShard("write-bytes-capacity", byteCapacities, Ranges::bytes)),
        Metric.BUSY_TIME,
        new ShardLimits.Lines(
            Ranges.above("min-busy-time", minBusyTime, 0),
            byShard("busy-time-capacity", busyCapacities, Ranges::number)));
  }

  private static Map<String, Double> byShard(
      String name, List<String> capacities, ToDoubleBiFunction<String, String> parser) {
    Map<String, Double> byShard = new TreeMap<>();
    for (String capacity : capacities) {
      int equals = capacity.lastIndexOf('=');
      String shard = equals < 0 ? Capacities.EVERY_SHARD : capacity.substring(0, equals).strip();
      if (byShard.put(
              shard,
              Ranges.above(name, parser.applyAsDouble(name, capacity.substring(equals + 1)), 0))
          != null) {
        throw new BadInputException(
            name
                + " is given twice for one shard; write numbers without separators, as in 1500 or"
                + " shard0=1500,shard1=3000");
      }
    }
    return byShard;
  }

  private static long window(String name, Duration window, int minSlices) {
    long seconds = window.toSeconds();
    if (seconds % Slices.SECONDS != 0
        || seconds < (long) minSlices * Slices.SECONDS
        || window.compareTo(MAX_WINDOW) > 0) {
      throw new BadInputException(
          name + " must be a multiple of 10s, from " + minSlices * Slices.SECONDS + "s to 1h");
    }
    return seconds;
  }
}
