package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.state.RecordFormat;
import java.util.Map;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.StoreBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The global store. It holds the catalog as an index, rebuilt from its topic at each start. */
final class CatalogStore implements StateStore {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogStore.class);

  private final String name;
  private final Catalog catalog = new Catalog();
  private volatile boolean open;

  private CatalogStore(String name) {
    this.name = name;
  }

  static Catalog catalogIn(ProcessingContext context) {
    return context.<CatalogStore>getStateStore(MonitorTopology.CATALOG_STORE).catalog;
  }

  static StoreBuilder<CatalogStore> builder(String name) {
    return new Builder(name);
  }

  private void apply(byte @Nullable [] key, byte @Nullable [] value) {
    if (value != null) {
      try {
        catalog.apply(RecordFormat.read(value, CatalogEntry.class));
      } catch (BadInputException e) {
        LOG.warn("Skipped a record of the catalog topic: {}", e.getMessage());
      }
    } else if (key != null) {
      catalog.remove(new String(key, UTF_8));
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    open = true;
    context.register(root, this::apply);
  }

  @Override
  public void close() {
    open = false;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  /** Applies the topic's records on the global thread. */
  static final class Updater extends ContextualProcessor<byte[], byte[], Void, Void> {
    @Override
    public void process(Record<byte[], byte[]> record) {
      context()
          .<CatalogStore>getStateStore(MonitorTopology.CATALOG_STORE)
          .apply(record.key(), record.value());
    }
  }

  /** A global store has neither cache nor changelog, so there is nothing to configure. */
  private record Builder(String name) implements StoreBuilder<CatalogStore> {
    @Override
    public CatalogStore build() {
      return new CatalogStore(name);
    }

    @Override
    public Builder withCachingEnabled() {
      throw new UnsupportedOperationException("the catalog has no cache");
    }

    @Override
    public Builder withCachingDisabled() {
      return this;
    }

    @Override
    public Builder withLoggingEnabled(Map<String, String> config) {
      throw new UnsupportedOperationException("the catalog topic is the catalog's log");
    }

    @Override
    public Builder withLoggingDisabled() {
      return this;
    }

    @Override
    public Map<String, String> logConfig() {
      return Map.of();
    }

    @Override
    public boolean loggingEnabled() {
      return false;
    }
  }
}
