package io.shardwatch.app.files;

import static io.shardwatch.app.files.RecordLines.line;
import static io.shardwatch.app.files.RecordLines.plain;
import static io.shardwatch.app.files.RecordLines.requireKnownVersion;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.ConfigFields;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.StoredCollection;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;

/** The lines of {@code stored.jsonl}: the cluster's resources, and what each collection holds. */
public final class StoredFile {
  private StoredFile() {}

  static Path beside(Path routing) {
    return routing.resolveSibling("stored.jsonl");
  }

  public static BsonDocument lineOf(Resources resources) {
    return line().append("resources", plain(resources));
  }

  public static BsonDocument lineOf(StoredCollection collection) {
    BsonDocument line =
        line()
            .append("namespace", new BsonString(collection.namespace()))
            .append("details", plain(collection.details()));
    StoredSample sample = collection.sample();
    return sample == null ? line : line.append("sample", write(sample));
  }

  static void readInto(Path file, Catalog catalog) {
    DocumentFile.read(
        file,
        Content.STORED,
        line -> {
          requireKnownVersion(line);
          if (line.containsKey("resources")) {
            catalog.apply(plain(line.getDocument("resources"), Resources.class).entry());
            return;
          }
          String namespace = line.getString("namespace").getValue();
          new StoredCollection(
                  namespace,
                  plain(line.getDocument("details"), CollectionDetails.class),
                  line.containsKey("sample")
                      ? sampleIn(line.getDocument("sample"), namespace)
                      : null)
              .addTo(catalog);
        });
  }

  private static BsonDocument write(StoredSample sample) {
    var written =
        new BsonDocument("takenAt", sample.takenAt().toTimestamp())
            .append("fields", array(sample.fields(), BsonString::new))
            .append("sizeBias", new BsonDouble(sample.sizeBias()))
            .append("hashedFields", array(sample.hashedFields(), BsonString::new))
            .append(
                "documents", array(sample.documents(), row -> sized(row.values(), row.bytes())));
    StoredSample.Probes probes = sample.probes();
    return probes == null
        ? written
        : written
            .append("key", probes.key().definition())
            .append(
                "measured",
                array(
                    probes.values(),
                    size ->
                        sized(size.value(), size.bytes())
                            .append("margin", new BsonInt64(size.margin()))
                            .append("capped", BsonBoolean.valueOf(size.capped()))));
  }

  private static StoredSample sampleIn(BsonDocument sample, String namespace) {
    List<String> fields = texts(sample.getArray("fields"));
    List<String> hashed = texts(sample.getArray("hashedFields"));
    return new StoredSample(
        namespace,
        ClusterTime.of(sample.getTimestamp("takenAt")),
        fields,
        hashed,
        ConfigFields.documents(sample, "documents").stream()
            .map(
                row ->
                    new StoredSample.Document(
                        valuesIn(row, fields.size() + hashed.size()),
                        row.getNumber("bytes").intValue()))
            .toList(),
        sample.getNumber("sizeBias").doubleValue(),
        sample.containsKey("key") ? probesIn(sample) : null);
  }

  private static StoredSample.Probes probesIn(BsonDocument sample) {
    KeyPattern key = KeyPattern.of(sample.getDocument("key"));
    return new StoredSample.Probes(
        key,
        ConfigFields.documents(sample, "measured").stream()
            .map(
                size ->
                    new StoredSample.Measured(
                        valuesIn(size, key.size()),
                        size.getNumber("bytes").longValue(),
                        size.getNumber("margin").longValue(),
                        size.getBoolean("capped").getValue()))
            .toList());
  }

  private static BsonDocument sized(KeyValue values, long bytes) {
    return new BsonDocument(
            "values",
            new BsonArray(IntStream.range(0, values.size()).mapToObj(values::field).toList()))
        .append("bytes", new BsonInt64(bytes));
  }

  private static KeyValue valuesIn(BsonDocument row, int fields) {
    BsonArray values = row.getArray("values");
    if (values.size() != fields) {
      throw new BadInputException("a row does not have one value for each field");
    }
    return KeyValue.of(values.toArray(BsonValue[]::new));
  }

  private static <T> BsonArray array(List<T> items, Function<T, BsonValue> each) {
    return new BsonArray(items.stream().map(each).toList());
  }

  private static List<String> texts(BsonArray array) {
    return array.stream().map(text -> text.asString().getValue()).toList();
  }
}
