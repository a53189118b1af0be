package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.mongodb.ReadPreference;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.Baselines;
import io.shardwatch.model.mongo.polls.CounterReading;
import io.shardwatch.model.mongo.polls.CounterReading.Row;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the counters in one call where it can, and otherwise a few collections at a time. */
final class CounterPoll {
  /** Of one call, which has a row for each collection on each shard. */
  static final int MAX_ROWS = 50_000;

  private static final Logger LOG = LoggerFactory.getLogger(CounterPoll.class);

  /** mongos picks a secondary at random, so it takes a few tries to hear from each. */
  private static final int SECONDARY_TRIES = 4;

  /** Without secondaries, a call to them makes the primaries do their work twice. */
  private static final long MILLIS_WITHOUT_SECONDARIES = 60_000;

  private static final int ROWS_FOR_MORE_TRIES = 10_000;
  private static final long MILLIS_FOR_MORE_TRIES = 2000;
  private static final long MILLIS_FOR_TURNS = 4000;
  private static final int FAILURES_BEFORE_FALLING_BACK = 3;
  private static final long LONGEST_FALL_BACK_MILLIS = Duration.ofMinutes(10).toMillis();

  /** Doubles with each further time-out. It is short because turns take many more commands. */
  private static final long FIRST_FALL_BACK_MILLIS = 30_000;

  private final CounterReads counters;
  private final Inventory inventory;
  private final Scope scope;
  private final LongSupplier clock;
  private final CounterTurns turns = new CounterTurns();
  private Baselines baselines = Baselines.NONE;
  private long oneCallFrom = Long.MIN_VALUE;
  private long secondariesFrom = Long.MIN_VALUE;
  private int failures;
  private boolean warned;

  /**
   * @param clock in milliseconds; it never goes back
   */
  CounterPoll(CounterReads counters, Inventory inventory, Scope scope, LongSupplier clock) {
    this.counters = counters;
    this.scope = scope;
    this.clock = clock;
    this.inventory = inventory;
  }

  /** Blank if the counters cannot be read. */
  LoadPoll take(long slice) {
    long now = Math.floorDiv(clock.getAsLong(), 1000);
    Map<String, Watched> collections = inventory.refresh(now);
    CounterReading reading = clock.getAsLong() >= oneCallFrom ? inOneCall(slice) : null;
    if (clock.getAsLong() < oneCallFrom) {
      reading = inTurns(slice, collections);
    }
    if (reading == null) {
      return LoadPoll.blank(slice);
    }
    Baselines.Next next = baselines.next(reading);
    baselines = next.baselines();
    turns.learnFrom(next.poll());
    inventory.learnFrom(next.poll(), now);
    return next.poll();
  }

  private @Nullable CounterReading inOneCall(long slice) {
    long start = clock.getAsLong();
    Reading<List<Row>> answer = Reading.of(() -> ofAll(ReadPreference.primary()));
    List<Row> primaries = answer.value();
    failures = answer.failed() ? failures + 1 : 0;
    if (primaries == null || primaries.size() >= MAX_ROWS) {
      if (!answer.failed()) {
        fallBack(LONGEST_FALL_BACK_MILLIS);
      } else if (failures >= FAILURES_BEFORE_FALLING_BACK) {
        double doubled = Math.pow(2, failures - FAILURES_BEFORE_FALLING_BACK);
        fallBack((long) (doubled * FIRST_FALL_BACK_MILLIS));
      }
      return null;
    }
    List<Row> secondaries =
        secondaries(
            primaries,
            ROWS_FOR_MORE_TRIES / Math.max(1, primaries.size()),
            start,
            () -> Reading.of(() -> ofAll(ReadPreference.secondaryPreferred())).value());
    Set<String> timeSeries =
        primaries.stream()
            .map(Row::namespace)
            .filter(CounterReading::isBuckets)
            .map(CounterReading::nameOf)
            .collect(Collectors.toSet());
    // A view has counters too, but its reads are also booked on its collection.
    Set<String> watched =
        primaries.stream()
            .map(Row::namespace)
            .distinct()
            .filter(
                namespace ->
                    timeSeries.contains(CounterReading.nameOf(namespace))
                        ? scope.accepts(CounterReading.nameOf(namespace))
                        : !inventory.isGone(namespace))
            .collect(Collectors.toSet());
    Predicate<Row> kept = row -> watched.contains(row.namespace());
    return new CounterReading(
        slice,
        start,
        primaries.stream().filter(kept).toList(),
        secondaries.stream().filter(kept).toList(),
        Set.of());
  }

  private List<Row> ofAll(ReadPreference member) {
    return withBucketsNamed(counters.ofAll(member, MAX_ROWS));
  }

  /** From MongoDB 9.0 a time-series collection is its own buckets. Baselines know those by name. */
  private List<Row> withBucketsNamed(List<Row> rows) {
    Set<String> series = inventory.ofKind(Listed.Kind.TIME_SERIES);
    return rows.stream()
        .map(row -> series.contains(row.namespace()) ? row.asBuckets() : row)
        .toList();
  }

  private void fallBack(long millis) {
    oneCallFrom = clock.getAsLong() + Math.min(millis, LONGEST_FALL_BACK_MILLIS);
    if (!warned) {
      LOG.info(
          "The counters of all collections cannot be read in one call, so up to {} are read in each"
              + " poll",
          CounterTurns.PER_POLL);
    }
    warned = true;
  }

  private @Nullable CounterReading inTurns(long slice, Map<String, Watched> collections) {
    Map<String, String> storedIn = new HashMap<>();
    collections.keySet().forEach(name -> storedIn.put(name, name));
    for (Listed.Kind series : List.of(Listed.Kind.BUCKETS, Listed.Kind.TIME_SERIES)) {
      inventory
          .ofKind(series)
          .forEach(stored -> storedIn.put(CounterReading.nameOf(stored), stored));
    }
    Set<String> chosen =
        turns.next(
            storedIn.keySet(),
            name -> Optional.ofNullable(collections.get(name)).map(Watched::key).isPresent());
    List<String> namespaces =
        chosen.stream().map(name -> requireNonNull(storedIn.get(name))).toList();
    long start = clock.getAsLong();
    List<Row> primaries = each(namespaces, ReadPreference.primary());
    // Without a single row, nothing tells an idle cluster from one that withholds its counters.
    if (primaries == null || primaries.isEmpty()) {
      return null;
    }
    List<Row> secondaries =
        secondaries(
            primaries,
            CounterTurns.PER_POLL / namespaces.size(),
            start,
            () -> each(namespaces, ReadPreference.secondaryPreferred()));
    Set<String> skipped = new HashSet<>(storedIn.keySet());
    primaries.forEach(row -> skipped.remove(CounterReading.nameOf(row.namespace())));
    return new CounterReading(slice, start, primaries, secondaries, skipped);
  }

  /**
   * Null if one fails, since a shard is then likely to be down. One that is withheld is left out,
   * and so are those for which time runs out.
   */
  private @Nullable List<Row> each(List<String> namespaces, ReadPreference member) {
    long end = clock.getAsLong() + MILLIS_FOR_TURNS;
    List<Row> rows = new ArrayList<>();
    for (String namespace : namespaces) {
      if (clock.getAsLong() > end) {
        break;
      }
      if (member.equals(ReadPreference.primary())) {
        turns.taken(CounterReading.nameOf(namespace));
      }
      Reading<List<Row>> answer = Reading.of(() -> rowsOf(namespace, member));
      if (answer.failed()) {
        return null;
      }
      rows.addAll(requireNonNullElse(answer.value(), List.of()));
    }
    return withBucketsNamed(rows);
  }

  /** The writes of an unsharded time-series collection are booked under its name. */
  private List<Row> rowsOf(String namespace, ReadPreference member) {
    List<Row> rows = counters.of(namespace, member);
    if (!CounterReading.isBuckets(namespace)
        || rows.size() != 1
        || !member.equals(ReadPreference.primary())) {
      return rows;
    }
    // Asking by the name is one more read of the buckets.
    return Stream.concat(
            Stream.of(rows.get(0).plusOwnReads(1)),
            counters.of(CounterReading.nameOf(namespace), member).stream())
        .toList();
  }

  /** Tries once, and again while that is cheap and any shard has a secondary. */
  private List<Row> secondaries(
      List<Row> primaries, int affordable, long start, Supplier<@Nullable List<Row>> ask) {
    Set<String> primaryHosts = primaries.stream().map(Row::host).collect(Collectors.toSet());
    List<Row> rows = new ArrayList<>();
    int tries = Math.max(1, Math.min(SECONDARY_TRIES, affordable));
    for (int i = 0; i < tries && start >= secondariesFrom; i++) {
      List<Row> answer = requireNonNullElse(ask.get(), List.of());
      rows.addAll(answer);
      if (answer.isEmpty()) {
        break;
      } else if (rows.stream().allMatch(row -> primaryHosts.contains(row.host()))) {
        secondariesFrom = start + MILLIS_WITHOUT_SECONDARIES;
      } else if (clock.getAsLong() - start > MILLIS_FOR_MORE_TRIES) {
        break;
      }
    }
    return rows;
  }
}
