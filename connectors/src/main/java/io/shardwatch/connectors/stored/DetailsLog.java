package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Says when a collection's details are worth a record: once they are whole, and as they change. */
final class DetailsLog {
  /** After this long, sizes or queries that never arrive no longer hold the indexes back. */
  private static final long PATIENCE_SECONDS = Duration.ofMinutes(10).toSeconds();

  /** Details that nobody renews expire from the catalog. */
  private static final long RENEW_SECONDS = Duration.ofHours(12).toSeconds();

  /** The last answer to each read, and the time of the first visit. */
  private record Known(Visit answers, long since) {
    /** A record replaces the one from before a restart, so it waits for an answer to each part. */
    boolean isWhole(long now) {
      return !answers.definition().failed()
          && (now - since >= PATIENCE_SECONDS
              || !(answers.sizes().failed() || answers.queries().failed()));
    }
  }

  private record Sent(CollectionDetails details, long at) {}

  private final BiConsumer<String, CollectionDetails> out;
  private final Map<String, Known> known = new HashMap<>();
  private final Map<String, Sent> sent = new HashMap<>();

  DetailsLog(BiConsumer<String, CollectionDetails> out) {
    this.out = out;
  }

  void keepOnly(Set<String> namespaces) {
    known.keySet().retainAll(namespaces);
    sent.keySet().retainAll(namespaces);
  }

  /** False while the details are held back for want of an answer. */
  boolean add(Visit visit, long now) {
    String namespace = visit.collection().namespace();
    Known old = known.get(namespace);
    Known latest =
        old != null && old.answers.collection().uuid().equals(visit.collection().uuid())
            ? new Known(visit.or(old.answers), old.since)
            : new Known(visit, now);
    known.put(namespace, latest);
    if (!latest.isWhole(now)) {
      return false;
    }
    CollectionDetails details = latest.answers.details();
    Sent before = sent.get(namespace);
    if (before == null || !before.details.equals(details) || now - before.at >= RENEW_SECONDS) {
      sent.put(namespace, new Sent(details, now));
      out.accept(namespace, details);
    }
    return true;
  }
}
