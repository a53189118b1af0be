package io.shardwatch.streams;

import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.incident.Incident;
import io.shardwatch.model.review.Brief;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/**
 * Reads the judge's store from any thread of any instance, since all the others keep a standby of
 * it. Each method throws {@link InvalidStateStoreException} while this instance has no copy.
 */
public record StoredJudge(KafkaStreams streams, MonitorConfig config, Catalog catalog) {
  /** The end of the last slice judged; 0 before the first, and early in a restore. */
  public long time() {
    return Judge.timeOn(shelves());
  }

  public Status status() {
    return judge().status();
  }

  public List<Incident> incidents() {
    return judge().incidents();
  }

  public Brief briefOn(String namespace) {
    return judge().briefOn(namespace, new Reviews(shelves()).trafficOf(namespace));
  }

  /** Oldest first. */
  public List<Reviews.Saved> savedReviewsOf(String namespace) {
    return new Reviews(shelves()).savedFor(namespace);
  }

  private Judge judge() {
    return new Judge(config.rules(), catalog, config.scope(), shelves(), alert -> {});
  }

  private Shelves shelves() {
    return new StoreShelves(
        streams.store(
            StoreQueryParameters.fromNameAndType(
                    MonitorTopology.JUDGE_STORE,
                    QueryableStoreTypes.<String, byte[]>keyValueStore())
                .enableStaleStores()));
  }
}
