package io.shardwatch.simulation;

import io.shardwatch.model.Labels;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/** Writes simulated events as the official connector would under our configuration. */
public final class ChangeEvents {
  private ChangeEvents() {}

  public static BsonDocument of(FeedRecord.Write write) {
    int dot = write.namespace().indexOf('.');
    var event = new BsonDocument();
    if (write.token() != null) {
      event.put("_id", new BsonDocument("_data", new BsonString(write.token())));
    }
    event
        .append("operationType", new BsonString(Labels.of(write.operation())))
        .append("clusterTime", write.time().toTimestamp())
        .append(
            "ns",
            new BsonDocument("db", new BsonString(write.namespace().substring(0, dot)))
                .append("coll", new BsonString(write.namespace().substring(dot + 1))))
        .append("documentKey", write.documentKey())
        .append(
            write.operation() == Operation.UPDATE ? "updateSize" : "documentSize",
            new BsonInt32(write.bytes()));
    if (write.document() != null) {
      event.put("fullDocument", write.document());
    }
    return write.collection() == null
        ? event
        : event.append("collectionUUID", new BsonBinary(write.collection()));
  }
}
