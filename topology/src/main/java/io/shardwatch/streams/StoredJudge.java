package io.shardwatch.streams;

import io.shardwatch.model.judge.Judge;
import io.shardwatch.model.judge.Reviews;
import io.shardwatch.model.judge.Status;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.state.Shelves;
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
    return new Judge(config.rules(), catalog, shelves(), alert -> {}).status();
  }

  public Reviews reviews() {
    return new Reviews(config.rules(), catalog, shelves());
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
