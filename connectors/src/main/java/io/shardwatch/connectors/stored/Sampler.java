package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.routing.StoredSample;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Chooses the collections to sample and the time to do it, and withdraws samples that are no longer
 * wanted. Where there are too many, those with candidate keys go first, and then the largest, whose
 * bytes matter most to a plan.
 */
final class Sampler {
  static final int MAX_COLLECTIONS = 200;

  private static final int SECONDS_PER_SAMPLE = 5;
  private static final long MAX_BACKOFF_SECONDS = Duration.ofMinutes(30).toSeconds();

  /** A collection takes another's place only when clearly larger, so that two do not alternate. */
  private static final double DISPLACES_AT = 1.25;

  /** The pause after a sample that failed. It doubles, since a time-out was costly. */
  private record Backoff(long from, long seconds) {
    Backoff then(Backoff next) {
      return new Backoff(next.from, Math.min(MAX_BACKOFF_SECONDS, 2 * seconds));
    }
  }

  private final Reads reads;
  private final Consumer<SampleChange> out;
  private final Budget budget = new Budget(PollSchedule.BURST * SECONDS_PER_SAMPLE);

  /** The collections that have a sample in the topic, with their claim to keep it. */
  private final Map<String, Double> published = new TreeMap<>();

  private final Map<String, LastSample> last = new HashMap<>();
  private final Map<String, Backoff> backoffs = new HashMap<>();

  /**
   * @param published the collections of which an earlier run left a sample in the topic
   */
  Sampler(Reads reads, Set<String> published, Consumer<SampleChange> out) {
    this.reads = reads;
    this.out = out;
    published.forEach(namespace -> this.published.put(namespace, Double.MAX_VALUE));
  }

  void withdrawAll(Predicate<String> isGone) {
    backoffs.keySet().removeIf(isGone);
    published.keySet().stream().filter(isGone).toList().forEach(this::withdraw);
  }

  /** Takes a sample if one is due. False if the collection is worth another look soon. */
  boolean consider(Visit visit, boolean shardedCluster, long now) {
    Watched collection = visit.collection();
    String namespace = collection.namespace();
    if (!shardedCluster && !collection.hasKey()) {
      // A replica set has nothing to move, so only the review of a candidate needs a sample.
      withdraw(namespace);
      return true;
    }
    List<ShardSize> shards = visit.sizes().value();
    if (shards == null || visit.definition().value() == null) {
      return withdrawIfWithheld(shards == null ? visit.sizes() : visit.definition(), namespace);
    }
    double claim = claimOf(collection, shards);
    published.replace(namespace, claim);
    if (!hasRoomFor(namespace, claim)
        || SampleSize.of(shards, SampleLimits.DOCUMENTS).equals(SampleSize.NONE)) {
      return true;
    }
    LastSample before = last.get(namespace);
    List<String> hashed = visit.fieldsToHash();
    if (before != null && !before.isStale(collection, hashed, shards, now)) {
      return !before.wasSmall() && before.collection().equals(collection);
    }
    Backoff backoff = backoffs.get(namespace);
    if (backoff != null && now < backoff.from + backoff.seconds) {
      return backoff.seconds > Duration.ofMinutes(1).toSeconds();
    }
    return !budget.isSpent(now) && take(collection, hashed, shards, now);
  }

  private boolean take(Watched collection, List<String> hashed, List<ShardSize> shards, long now) {
    budget.charge(now, SECONDS_PER_SAMPLE);
    String namespace = collection.namespace();
    SampleSize size = SampleSize.of(shards, SampleLimits.DOCUMENTS);
    Reading<StoredSample> reading = Reading.of(() -> reads.sample(collection, hashed, size));
    StoredSample sample = reading.value();
    if (sample == null) {
      backoffs.merge(namespace, new Backoff(now, PollSchedule.SOON_SECONDS), Backoff::then);
      return withdrawIfWithheld(reading, namespace);
    }
    backoffs.remove(namespace);
    // A short sample is all that its server had, and a secondary may be behind the primary's count.
    int found = sample.documents().size();
    long documents =
        found < size.documents()
            ? found
            : shards.stream().mapToLong(ShardSize::ownedDocuments).sum();
    if (!published.containsKey(namespace) && published.size() >= MAX_COLLECTIONS) {
      withdraw(weakest().getKey());
    }
    var taken = new LastSample(collection, hashed, documents, now);
    last.put(namespace, taken);
    published.put(namespace, claimOf(collection, shards));
    out.accept(
        new SampleChange(
            namespace,
            SampleLimits.encode(ValueProbe.complete(sample, collection, shards, reads))));
    return !taken.wasSmall();
  }

  private static double claimOf(Watched collection, List<ShardSize> shards) {
    return collection.candidateFields().isEmpty()
        ? (double) ShardSize.total(shards).dataBytes()
        : Double.MAX_VALUE;
  }

  private boolean hasRoomFor(String namespace, double claim) {
    return published.containsKey(namespace)
        || published.size() < MAX_COLLECTIONS
        || claim > DISPLACES_AT * weakest().getValue();
  }

  private Map.Entry<String, Double> weakest() {
    return Collections.min(published.entrySet(), Map.Entry.comparingByValue());
  }

  /** Says whether it was withheld. After a passing failure, the last sample stands. */
  private boolean withdrawIfWithheld(Reading<?> reading, String namespace) {
    if (!reading.failed()) {
      withdraw(namespace);
    }
    return !reading.failed();
  }

  private void withdraw(String namespace) {
    last.remove(namespace);
    if (published.remove(namespace) != null) {
      out.accept(new SampleChange(namespace, null));
    }
  }
}
