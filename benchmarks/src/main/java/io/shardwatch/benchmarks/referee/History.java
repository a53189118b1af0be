package io.shardwatch.benchmarks.referee;

import io.shardwatch.simulation.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A random half hour in the life of a small cluster. Times are seconds from its start.
 *
 * @param zoned whether zones pin all load to the lower or the upper half of the shards
 * @param balancerMoves when the balancer moves some range
 * @param outage null if the feed loses nothing
 * @param restarts when the monitor starts again from its stored state
 */
record History(
    long seed,
    int shards,
    boolean zoned,
    boolean risingKey,
    int storedMegabytes,
    List<Surge> surges,
    List<Long> balancerMoves,
    @Nullable Outage outage,
    List<Long> restarts,
    Operator operator) {
  static final long SECONDS = 1800;
  static final int KEYS_PER_SHARD = 1_000_000;
  static final List<String> COLLECTIONS = List.of("app.orders", "app.items");

  /** Each collection's writes per second and shard. Low, since every write is played. */
  private static final int CALM_RATE = 6;

  /** Writes beyond the calm ones, to the keys from {@code firstKey} on. */
  record Surge(Kind kind, String namespace, int firstKey, int rate, long from, long until) {
    /** A tenant is one key value, a ramp a range that grows, and a sweep a job in key order. */
    enum Kind {
      TENANT,
      RANGE,
      RAMP,
      SWEEP
    }

    boolean changesBetween(long first, long last) {
      return kind == Kind.RAMP
          ? from <= last && first <= until
          : (first <= from && from <= last) || (first <= until && until <= last);
    }

    private String toFlow() {
      String keys =
          switch (kind) {
            case TENANT -> "one-of " + firstKey;
            case RANGE, RAMP -> "between " + firstKey + " " + (firstKey + KEYS_PER_SHARD / 4);
            case SWEEP -> "sweep " + firstKey;
          };
      return "{rate: {%ds: 0, %ds: %d, %ds: %3$d, %ds: 0}, operation: %s, fields: {k: %s}}"
          .formatted(
              from,
              kind == Kind.RAMP ? until - 60 : from + 1,
              rate,
              until,
              until + 1,
              kind == Kind.SWEEP ? "update" : "insert",
              keys);
    }
  }

  /**
   * @param declared whether the feed says that it has lost events, or only jumps ahead
   */
  record Outage(long from, long until, boolean declared) {
    boolean overlaps(long first, long last) {
      return from <= last && first <= until;
    }

    boolean covers(long second) {
      return from <= second && second < until;
    }
  }

  /**
   * Someone who reads the first plan with steps, and pastes it even if it has been replaced since.
   *
   * @param delay from reading it to its first step
   * @param share of its steps, after which the script is stopped
   */
  record Operator(long delay, double share, Mishap mishap) {}

  /** What befalls the script at its first step that moves data. One failure aborts a reshard. */
  enum Mishap {
    NONE(0, 0),
    ELECTION(1, 0),
    FAILED_COMMITS(3, 240),
    KILLED_SHELL(0, 700);

    final int failures;

    /** Until the script is run again. */
    final long pause;

    Mishap(int failures, long pause) {
      this.failures = failures;
      this.pause = pause;
    }
  }

  static History of(long seed) {
    var random = new SplittableRandom(seed);
    int shards = 2 * random.nextInt(2, 5);
    boolean zoned = shards > 4 && random.nextInt(3) == 0;
    List<Surge> surges = new ArrayList<>();
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      surges.addAll(surges(shards, random));
    }
    long lost = random.nextLong(300, 1300);
    return new History(
        seed,
        shards,
        zoned,
        !zoned && random.nextInt(3) == 0,
        random.nextInt(4) == 0 ? 2 : 300 * shards,
        surges,
        random.longs(random.nextInt(6), 60, SECONDS).sorted().boxed().toList(),
        random.nextInt(4) == 0
            ? new Outage(lost, lost + random.nextLong(150, 400), random.nextBoolean())
            : null,
        random.longs(random.nextInt(3), 60, SECONDS).sorted().boxed().toList(),
        new Operator(
            random.nextBoolean() ? 20 : random.nextLong(120, 480),
            List.of(0.0, 0.5, 1.0, 1.0).get(random.nextInt(4)),
            Mishap.values()[Math.max(0, random.nextInt(-2, 4))]));
  }

  /** A burst, a long surge, or a batch job that runs twice. */
  private static List<Surge> surges(int shards, SplittableRandom random) {
    Surge.Kind kind = Surge.Kind.values()[random.nextInt(Surge.Kind.values().length)];
    String namespace = COLLECTIONS.get(random.nextInt(COLLECTIONS.size()));
    int key =
        KEYS_PER_SHARD * random.nextInt(shards)
            + random.nextInt(KEYS_PER_SHARD / 10, KEYS_PER_SHARD / 2);
    int rate = random.nextInt(3 * CALM_RATE, 8 * CALM_RATE);
    long from = random.nextLong(120, 900);
    boolean brief = kind != Surge.Kind.RAMP && random.nextBoolean();
    long length = brief ? random.nextLong(200, 400) : random.nextLong(700, 1500);
    return LongStream.range(0, brief ? random.nextInt(1, 3) : 1)
        .map(run -> from + run * (length + 300))
        .mapToObj(start -> new Surge(kind, namespace, key, rate, start, start + length))
        .toList();
  }

  Scenario scenario() {
    List<String> collections = new ArrayList<>();
    for (String namespace : COLLECTIONS) {
      String calm =
          "{rate: %d, fields: {k: between 0 %d}}"
              .formatted(CALM_RATE * shards, KEYS_PER_SHARD * shards);
      Stream<String> more =
          surges.stream().filter(surge -> surge.namespace.equals(namespace)).map(Surge::toFlow);
      collections.add(
          "{name: %s, key: '{k: 1}', storedMegabytes: %d, writes: %s}"
              .formatted(
                  namespace, storedMegabytes, Stream.concat(Stream.of(calm), more).toList()));
    }
    if (risingKey) {
      collections.add(
          "{name: app.clicks, key: '{_id: 1}', storedMegabytes: 50, writes: [{rate: 2}]}");
    }
    String zones = "{low: %s, high: %s}".formatted(peersIn(0), peersIn(shards - 1));
    return Scenario.parse(
        "{shards: %d, duration: %ds, zones: %s, collections: %s}"
            .formatted(shards, SECONDS, zoned ? zones : "{}", collections));
  }

  /** The shards that may share load with one, and that shard itself. */
  List<Integer> peersIn(int shard) {
    return IntStream.range(0, shards)
        .filter(other -> !zoned || (2 * other < shards) == (2 * shard < shards))
        .boxed()
        .toList();
  }

  /** Whether no flow changes its rate, and the feed loses nothing. */
  boolean isSteady(long from, long until) {
    return surges.stream().noneMatch(surge -> surge.changesBetween(from, until))
        && (outage == null || !outage.overlaps(from, until));
  }
}
