package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.state.RecordFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A global store. It gives the catalog each collection's latest sample, which stays encoded until
 * it is asked for. Beyond {@link #MAX_BYTES}, the samples that came longest ago are forgotten.
 */
final class SampleStore extends HeapStore {
  /** Holds all that one connector sends, which is at most 200 samples of 320 KiB. */
  static final long MAX_BYTES = 64L << 20;

  private static final Logger LOG = LoggerFactory.getLogger(SampleStore.class);

  private final Catalog catalog;

  /** By namespace, oldest first. */
  private final Map<String, Integer> sizes = new LinkedHashMap<>();

  private long bytes;

  SampleStore(Catalog catalog) {
    super(MonitorTopology.SAMPLE_STORE);
    this.catalog = catalog;
  }

  @Override
  void restore(byte @Nullable [] key, byte @Nullable [] value) {
    String namespace = key == null ? "" : new String(key, UTF_8);
    if (value == null) {
      forget(namespace);
    } else if (isSampleOf(namespace, value)) {
      bytes += value.length - requireNonNullElse(sizes.remove(namespace), 0);
      sizes.put(namespace, value.length);
      catalog.putSample(namespace, () -> RecordFormat.FIRST.read(value, StoredSample.class));
      while (bytes > MAX_BYTES) {
        forget(sizes.keySet().iterator().next());
      }
    } else {
      LOG.warn("Skipped a record of the samples topic: it is damaged, or from a newer release");
    }
  }

  private void forget(String namespace) {
    bytes -= requireNonNullElse(sizes.remove(namespace), 0);
    catalog.removeSample(namespace);
  }

  /** Checked on arrival, so that a damaged record neither replaces a sound one nor fails a plan. */
  private static boolean isSampleOf(String namespace, byte[] value) {
    StoredSample sample;
    try {
      sample = RecordFormat.FIRST.read(value, StoredSample.class);
    } catch (BadInputException damaged) {
      return false;
    }
    if (sample == null
        || !namespace.equals(sample.namespace())
        || Stream.of(sample.takenAt(), sample.fields(), sample.hashedFields(), sample.documents())
            .anyMatch(Objects::isNull)) {
      return false;
    }
    int width = sample.fields().size() + sample.hashedFields().size();
    return sample.documents().stream()
        .allMatch(row -> row != null && row.values() != null && row.values().size() == width);
  }
}
