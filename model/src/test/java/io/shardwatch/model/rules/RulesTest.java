package io.shardwatch.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.evidence.Growth;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.testing.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.BsonInt32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final KeyValue VALUE = KeyValue.of(new BsonInt32(7));

  @ParameterizedTest(name = "{5}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100  | 50  |     | false | WARNING        | twice the usual rate is hot
          99   | 50  |     | false | CLEAR          | just under is not
          81   | 50  |     | true  | WARNING        | but an alert that fires goes on near the line
          49   | 1   |     | false | TOO_FEW_WRITES | skew alone is not hot under the least rate
          1000 | 100 |     | false | CRITICAL       | without a capacity, a high rate is critical
          1000 | 100 | 2000| false | WARNING        | with one, it is not until that is passed
          40   | 40  | 30  | false | CRITICAL       | a capacity needs neither skew nor the least rate
          """)
  void hotShard(
      double rate, double usual, Double capacity, boolean firing, String expected, String why) {
    ShardLimits limits =
        RuleSettings.DEFAULT
            .withCapacities(capacity == null ? Map.of() : Map.of("*", capacity))
            .shards();

    assertThat(
            label(
                new HotShardRule(limits)
                    .judge(new ShardLoad("a", rate, List.of("b"), usual), strictness(firing))))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{5}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.20 | 3000 | 100 | false | WARNING        | a fifth doubles one of four shards
          0.19 | 3000 | 100 | false | CLEAR          | less does not
          0.17 | 3000 | 100 | true  | WARNING        | an alert that fires goes on near the limit
          0.50 | 3000 | 10  | false | INFO           | under a tenth of a shard's load it is no warning
          0.90 | 299  | 100 | false | TOO_FEW_WRITES | a few writes prove nothing
          0.90 | 3000 | 0.9 | false | TOO_FEW_WRITES | nor does a trickle
          """)
  void hotKey(double share, long writes, double rate, boolean firing, String expected, String why) {
    var inserts = new KeyProfile.Inserts(writes, 1000, 500L, null);

    assertThat(label(rules(share, writes, rate, inserts).hotKey(strictness(firing))))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.2  | 3000 | WARNING        | a fifth of the inserts on one edge
          0.19 | 3000 | CLEAR          | a smaller edge
               | 3000 | CLEAR          | no edge
          1    | 100  | INFO           | rare inserts among many updates
          1    | 49   | TOO_FEW_WRITES | too few inserts to show a direction
          """)
  void monotonicKey(Double share, long inserts, String expected, String why) {
    Edge edge = share == null ? null : new Edge(Direction.RISING, share, KeyValue.LOWEST, "a");

    assertThat(
            label(
                rules(0, 3000, 100, new KeyProfile.Inserts(inserts, inserts, inserts / 2, edge))
                    .monotonicKey(Strictness.TO_FIRE)))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          39 | 3 | WARNING | under ten values to a shard, and few are new
          40 | 0 | CLEAR   | enough values
          39 | 4 | CLEAR   | new ones still appear
          8  |   | UNKNOWN | too soon to tell whether they do
          """)
  void lowCardinality(long values, Long newValues, String expected, String why) {
    assertThat(
            label(
                rules(0, 3000, 100, new KeyProfile.Inserts(3000, values, newValues, null))
                    .lowCardinality(Strictness.TO_FIRE)))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{7}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30  | 1000 | 1000 | 0    | 0 | false | GrowingValue  | a tenth of the way, and there in days
          20  | 1000 | 1000 | 0    | 0 | false | CLEAR         | too small yet
          30  | 100  | 100  | 0    | 0 | false | CLEAR         | more than a week to go
          30  | 1000 | 0    | 0    | 0 | false | CLEAR         | it has stopped growing
          30  | 1000 | 0    | 0    | 0 | true  | GrowingValue  | but a quiet night does not end the alert
          30  | 1000 | 1000 | 3600 | 0 | false | CLEAR         | a TTL levels it off first
          300 | 0    | 0    | 0    | 0 | false | GrowingValue  | it has passed the limit
          0   | 0    | 0    | 0    | 2 | false | FlaggedChunks | MongoDB has flagged chunks
          """)
  void jumbo(
      double megabytes,
      double usual,
      double recent,
      long ttl,
      int flagged,
      boolean firing,
      String expected,
      String why) {
    var growth =
        new Growth(
            ClusterTime.BEGINNING,
            0,
            ttl,
            List.of(
                new Growth.Value(1, VALUE, 0, megabytes * (1 << 20), 100, usual, usual, recent)));
    var storage =
        new Storage(List.of(), Storage.DEFAULT_CHUNK_BYTES, flagged, List.of(), Balancing.ON);
    Verdict verdict =
        new JumboRule("db.c", Fixtures.KEY, storage, null, position -> "a", growth, 1000)
            .judge(
                rules(0.1, 3000, 100, new KeyProfile.Inserts(0, 0, null, null)),
                strictness(firing));

    assertThat(
            verdict instanceof Verdict.Holds holds
                ? holds.symptom().getClass().getSimpleName()
                : verdict.toString())
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{5}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          160 | false | false |     | skew     | a rising shard is forecast to reach its skew line
          160 | false | false | 180 | capacity | or its capacity, where that comes first
          160 | true  | false |     | CLEAR    | a hot shard has no skew line left to reach
          160 | true  | false | 240 | capacity | but still has its capacity
          210 | false | false |     | CLEAR    | no forecast starts beyond the line
          210 | false | true  |     | skew     | but one that has started goes on
          """)
  void forecast(
      double rate, boolean hot, boolean held, Double capacity, String expected, String why) {
    LoadHistory history = LoadHistory.EMPTY;
    for (int minute = 1; minute <= 90; minute++) {
      history = history.plus(60L * minute, 100 + 2 * Math.max(0, minute - 60), 100);
    }
    RuleSettings settings =
        RuleSettings.DEFAULT.withCapacities(capacity == null ? Map.of() : Map.of("*", capacity));
    Verdict verdict =
        new ForecastRule(
                settings,
                ClusterShape.ofShards(List.of("a", "b"), shard -> Long.MIN_VALUE, 0),
                Map.of("a", history),
                List.of(),
                null)
            .judge(new ShardLoad("a", rate, List.of("b"), 100), hot, held, Strictness.TO_FIRE);

    assertThat(
            verdict instanceof Verdict.Holds holds
                ? (((Symptom.Heating) holds.symptom()).toCapacity() ? "capacity" : "skew")
                : verdict.toString())
        .isEqualTo(expected);
  }

  /** On four shards that take 100 writes/s each. */
  private static KeyRules rules(
      double topShare, long writes, double rate, KeyProfile.Inserts inserts) {
    var level =
        new KeyProfile.Level(
            1, inserts.values(), List.of(new KeyProfile.TopValue(VALUE, topShare, 0, "a")));
    return new KeyRules(
        KeyLimits.DEFAULT,
        "db.c",
        new KeyProfile(Fixtures.KEY, writes, rate, List.of(level), inserts),
        4,
        100,
        Set.of(),
        0);
  }

  private static Strictness strictness(boolean firing) {
    return firing ? Strictness.toGoOn(0.8) : Strictness.TO_FIRE;
  }

  private static String label(Verdict verdict) {
    return (verdict instanceof Verdict.Holds holds ? holds.severity() : verdict).toString();
  }
}
