package io.shardwatch.connectors.stored;

import com.mongodb.MongoException;
import io.shardwatch.connectors.stored.ValueReads.Extent;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonInt32;

/** A collection under a key of one whole number, as {@code dataSize} sees it. */
final class FakeValueReads implements ValueReads {
  /** By value: its documents, which are all of one size. */
  final Map<Integer, Extent> stored = new HashMap<>();

  final List<Integer> measured = new ArrayList<>();
  List<Integer> flagged = List.of();
  List<Integer> written = List.of();
  int streamsOpened;

  /** How many shards have each document: 2 after a migration. */
  int copies = 1;

  MongoException streamFailure;

  @Override
  public long chunkSizeBytes() {
    return Storage.DEFAULT_CHUNK_BYTES;
  }

  @Override
  public List<KeyValue> firstInFlaggedChunks(int chunks) {
    return flagged.stream().limit(chunks).map(FakeValueReads::key).toList();
  }

  @Override
  public List<KeyValue> written() {
    streamsOpened++;
    if (streamFailure != null) {
      throw streamFailure;
    }
    return written.stream().map(FakeValueReads::key).toList();
  }

  @Override
  public Extent read(KeyRange range, Extent limit) {
    measured.add(range.min().field(0).asInt32().getValue());
    Extent all = within(range);
    long each = all.bytes() / all.documents();
    long documents =
        Math.min(all.documents(), 1 + Math.min(limit.documents(), limit.bytes() / each));
    return new Extent(documents, documents * each);
  }

  @Override
  public long count(KeyRange range, long limit) {
    return Math.min(within(range).documents(), limit + 1);
  }

  @Override
  public long countOwned(KeyValue value, long limit) {
    return Math.min(within(KeyRange.only(value).orElseThrow()).documents() / copies, limit);
  }

  static KeyValue key(int value) {
    return KeyValue.of(new BsonInt32(value));
  }

  private Extent within(KeyRange range) {
    return stored.entrySet().stream()
        .filter(value -> range.contains(key(value.getKey())))
        .map(
            value ->
                new Extent(
                    copies * value.getValue().documents(), copies * value.getValue().bytes()))
        .findFirst()
        .orElse(new Extent(1, 1000));
  }
}
