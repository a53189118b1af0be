package io.shardwatch.connectors;

import io.shardwatch.model.event.NamespaceFilter;
import io.shardwatch.model.event.NamespaceGlob;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonValue;

/** The change stream pipeline that lets only key fields and sizes leave MongoDB. */
public final class ChangePipeline {
  /** Index and validator events are left out, because even their tokens hold field values. */
  private static final String EVENT_TYPES =
      "{operationType: {$in: ['insert', 'update', 'replace', 'delete', 'drop', 'rename',"
          + " 'dropDatabase']}}";

  private static final String PROJECTION =
      "{operationType: 1, clusterTime: 1, ns: 1, collectionUUID: 1, documentKey: 1, documentSize:"
          + " {$bsonSize: '$fullDocument'}}";

  private ChangePipeline() {}

  public static List<BsonDocument> of(NamespaceFilter filter) {
    BsonDocument match = BsonDocument.parse(EVENT_TYPES);
    if (!filter.include().isEmpty()) {
      match.put("$or", matching(filter.include()));
    }
    if (!filter.exclude().isEmpty()) {
      match.put("$nor", matching(filter.exclude()));
    }
    return List.of(
        new BsonDocument("$match", match),
        new BsonDocument("$project", BsonDocument.parse(PROJECTION)));
  }

  private static BsonArray matching(List<NamespaceGlob> globs) {
    return new BsonArray(
        globs.stream()
            .map(
                glob ->
                    new BsonDocument("ns.db", matching(glob.database()))
                        .append("ns.coll", matching(glob.collection())))
            .toList());
  }

  private static BsonValue matching(String glob) {
    return glob.contains("*")
        ? new BsonRegularExpression(NamespaceGlob.regex(glob))
        : new BsonString(glob);
  }
}
