package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.List;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A random sample of a collection's stored documents. One record of the samples topic.
 *
 * @param fields those whose values are given as they are: {@code _id}, and the tracked keys' fields
 * @param hashedFields those of which only MongoDB's hash is given
 * @param sizeBias how far larger documents were more likely to be drawn: from 0, not at all, to 1,
 *     in proportion to their size
 * @param probes null where no value was measured
 */
public record StoredSample(
    String namespace,
    ClusterTime takenAt,
    List<String> fields,
    List<String> hashedFields,
    List<Document> documents,
    double sizeBias,
    @Nullable Probes probes) {

  /** A document of this size has a page of the storage engine to itself. */
  private static final int PAGE_BYTES = 32 << 10;

  /** A sample's mean size differs from the collection's by this much through chance alone. */
  private static final double SAME_MEAN = 1.02;

  private static final int BIAS_STEPS = 100;

  public StoredSample(
      String namespace,
      ClusterTime takenAt,
      List<String> fields,
      List<String> hashedFields,
      List<Document> documents) {
    this(namespace, takenAt, fields, hashedFields, documents, 0, null);
  }

  /**
   * @param values of the fields and then the hashed fields. A missing field counts as null, and a
   *     long value is cut short as in a sketch. An array is given as an empty one, hashed or not
   */
  public record Document(KeyValue values, int bytes) {}

  /** The values of the shard key that were measured one by one, since a sample can miss them. */
  public record Probes(KeyPattern key, List<Measured> values) {}

  /**
   * @param value before hashing
   * @param margin the true size is within this of {@code bytes}; 0 if every document was read
   * @param capped whether the count stopped at its limit, so that there may be far more
   */
  public record Measured(KeyValue value, long bytes, long margin, boolean capped) {}

  public StoredSample with(List<Document> kept, @Nullable Probes measured) {
    return new StoredSample(namespace, takenAt, fields, hashedFields, kept, sizeBias, measured);
  }

  /**
   * Where {@code $sample} does not scan, it picks a page and then a document on it, which favours
   * large documents. This finds the bias that brings the sample's mean size down to the true one.
   */
  public StoredSample calibratedTo(double meanBytes) {
    StoredSample tried = this;
    for (int step = 1;
        step <= BIAS_STEPS && tried.meanBytes() > (step == 1 ? SAME_MEAN : 1) * meanBytes;
        step++) {
      tried =
          new StoredSample(
              namespace,
              takenAt,
              fields,
              hashedFields,
              documents,
              (double) step / BIAS_STEPS,
              probes);
    }
    return tried;
  }

  /** How many documents this one stands for, relative to the others. */
  public double weightOf(Document document) {
    return Math.pow(Math.min(PAGE_BYTES, Math.max(1, document.bytes)), -sizeBias);
  }

  private double meanBytes() {
    return documents.stream().mapToDouble(one -> weightOf(one) * one.bytes).sum()
        / documents.stream().mapToDouble(this::weightOf).sum();
  }

  /** A document's unhashed values under their field names, which may have dots. */
  public BsonDocument fieldsOf(Document document) {
    return new KeyPattern(fields, -1).label(document.values);
  }

  /** A field's values or their hashes; none if the sample lacks the field. */
  public List<BsonValue> valuesOf(String field) {
    int column = Stream.concat(fields.stream(), hashedFields.stream()).toList().indexOf(field);
    return column < 0
        ? List.of()
        : documents.stream().map(document -> document.values.field(column)).toList();
  }
}
