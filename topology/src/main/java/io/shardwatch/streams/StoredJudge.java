package io.shardwatch.streams;

import io.shardwatch.model.alert.IncidentLog;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.engine.Charts;
import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.review.Brief;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/**
 * Reads the judge's store from any thread of any instance, since all the others keep a standby of
 * it. Each method throws {@link InvalidStateStoreException} while this instance has no copy.
 */
public record StoredJudge(
    Supplier<Shelves> store, RuleSettings rules, Scope scope, Catalog catalog) {

  public static StoredJudge of(KafkaStreams streams, MonitorConfig config, Catalog catalog) {
    var query =
        StoreQueryParameters.fromNameAndType(
                MonitorTopology.JUDGE_STORE, QueryableStoreTypes.<String, byte[]>keyValueStore())
            .enableStaleStores();
    return new StoredJudge(
        () -> new StoreShelves(streams.store(query)), config.rules(), config.scope(), catalog);
  }

  /** The end of the last slice judged; 0 before the first, and early in a restore. */
  public long time() {
    return Judge.timeOn(shelves());
  }

  public Status status() {
    return judge().status();
  }

  public IncidentLog incidents() {
    return new Incidents(shelves(), rules).log();
  }

  public Charts charts() {
    return new Charts(rules, catalog, shelves());
  }

  public boolean catalogNames(String namespace) {
    return catalog.detailsOf(namespace) != null
        || catalog.layoutAt(namespace, catalog.completeAsOf()) != null;
  }

  public Brief briefOn(String namespace) {
    return judge().briefOn(namespace, new Reviews(shelves()).trafficOf(namespace));
  }

  /** Oldest first. */
  public List<Reviews.Saved> savedReviewsOf(String namespace) {
    return new Reviews(shelves()).savedFor(namespace);
  }

  private Judge judge() {
    return new Judge(rules, catalog, scope, shelves(), alert -> {});
  }

  /** The store changes under its reader, so no copy of it would hold. */
  private Shelves shelves() {
    return store.get().unmirrored();
  }
}
