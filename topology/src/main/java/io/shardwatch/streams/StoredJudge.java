package io.shardwatch.streams;

import io.shardwatch.model.engine.Charts;
import io.shardwatch.model.engine.JudgeStore;
import io.shardwatch.model.engine.JudgeView;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.store.AlertMigration;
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

  /**
   * The end of the last slice judged; 0 before the first, early in a restore, and until an earlier
   * release's alerts have been migrated.
   */
  public long time() {
    return new AlertMigration(shelves()).isDue() ? 0 : new JudgeStore(shelves()).time();
  }

  public JudgeView view() {
    return new JudgeView(rules, catalog, scope, shelves());
  }

  public Charts charts() {
    return new Charts(rules, catalog, shelves());
  }

  public boolean catalogNames(String namespace) {
    return catalog.detailsOf(namespace) != null
        || catalog.layoutAt(namespace, catalog.completeAsOf()) != null;
  }

  public ReviewInput reviewInputOf(String namespace) {
    return view().reviewInputOf(namespace, new Reviews(shelves()).trafficOf(namespace));
  }

  /** Oldest first. */
  public List<Reviews.Saved> savedReviewsOf(String namespace) {
    return new Reviews(shelves()).savedFor(namespace);
  }

  /** The store changes under its reader, so no copy of it would hold. */
  private Shelves shelves() {
    return store.get().unmirrored();
  }
}
