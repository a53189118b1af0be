package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoClient;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the survey on a thread of its own, so that no poll of routing or load waits for a visit.
 * Only the latest news of each collection is held, so nothing piles up while Kafka takes no
 * records.
 */
public final class SurveyThread implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SurveyThread.class);
  private static final long IDLE_MILLIS = 500;

  private final Inventory inventory;
  private final Survey survey;
  private final ResourcePoll resources;
  private final Thread thread = new Thread(this::run, "shardwatch-survey");
  private final Map<String, CatalogEntry> entries = new ConcurrentHashMap<>();
  private final Map<String, SampleChange> samples = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /**
   * @param sampled the collections that have a sample in the topic; null to take no samples
   */
  public SurveyThread(MongoClient client, Scope scope, @Nullable Set<String> sampled) {
    this(
        new MongoReads(client),
        new MongoResourceReads(new MongoReads(client), scope),
        scope,
        sampled);
  }

  SurveyThread(Reads reads, ResourceReads cluster, Scope scope, @Nullable Set<String> sampled) {
    inventory = new Inventory(reads, scope);
    var details =
        new DetailsLog(
            (namespace, latest) ->
                hold(new CatalogEntry.Details(namespace, latest, inventory.readAt())));
    Sampler sampler =
        sampled == null
            ? null
            : new Sampler(reads, sampled, change -> samples.put(change.namespace(), change));
    survey = new Survey(reads, inventory, details, sampler, LoadPoller::millis);
    resources = new ResourcePoll(new ResourceReader(cluster), latest -> hold(latest.entry()));
    thread.setDaemon(true);
    thread.start();
  }

  /** A poller that goes by the survey's list of collections, and makes none of its own. */
  public LoadPoller loadPoller(MongoClient client, Scope scope) {
    return new LoadPoller(client, scope, inventory);
  }

  /** The details and resources that have been read since the last call. Never blocks. */
  public List<CatalogEntry> takeEntries() {
    return takeAll(entries);
  }

  /** Like {@link #takeEntries}. */
  public List<SampleChange> takeSamples() {
    return takeAll(samples);
  }

  private static <T> List<T> takeAll(Map<String, T> held) {
    return List.copyOf(held.keySet()).stream()
        .map(key -> requireNonNull(held.remove(key)))
        .toList();
  }

  private void hold(CatalogEntry entry) {
    entries.put(entry.key(), entry);
  }

  private void run() {
    boolean failing = false;
    while (!closed) {
      boolean busy = false;
      try {
        busy = survey.advance();
        resources.advance(LoadPoller.millis() / 1000);
      } catch (RuntimeException e) {
        if (!closed && !failing) {
          LOG.warn("Cannot read the collections' details, and will keep trying", e);
        }
        failing = true;
      }
      if (!busy) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS));
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
