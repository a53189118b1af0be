package io.shardwatch.model.event;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.key.BsonBytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.bson.BsonBinaryReader;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/** Picks the few fields that matter out of one BSON change event, and skips the rest unread. */
final class ChangeEventReader {
  /** MongoDB stores at most 180 levels. The bound keeps later recursion over keys safe. */
  private static final int MAX_KEY_DEPTH = 200;

  /** MongoDB allows 255 bytes. */
  private static final int MAX_NAMESPACE_LENGTH = 512;

  private static final Pattern EVENT_TYPE = Pattern.compile("[a-z][A-Za-z]*");

  private final byte[] bson;
  private final BsonBinaryReader reader;
  private @Nullable String type;
  private @Nullable ClusterTime time;
  private @Nullable String database;
  private @Nullable String collection;
  private @Nullable UUID uuid;
  private @Nullable BsonDocument documentKey;
  private @Nullable String token;
  private boolean copied;
  private int bytes;
  private @Nullable BsonDocument document;
  private final List<String> changedFields = new ArrayList<>(0);

  private ChangeEventReader(byte[] bson) {
    this.bson = bson;
    reader = new BsonBinaryReader(ByteBuffer.wrap(bson));
  }

  static FeedRecord read(byte[] bson) {
    var event = new ChangeEventReader(bson);
    event.eachField(event::readField);
    return event.toRecord();
  }

  private void eachField(Consumer<String> readValue) {
    reader.readStartDocument();
    while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
      String name = reader.readName();
      if (is(BsonType.NULL)) {
        reader.skipValue();
      } else {
        readValue.accept(name);
      }
    }
    reader.readEndDocument();
  }

  private void readField(String name) {
    switch (name) {
      case "_id" -> readNested(this::readTokenField);
      case "ns" -> readNested(this::readNamespaceField);
      case "operationType" -> type = readText(name);
      case "clusterTime" -> {
        require(
            BsonType.TIMESTAMP,
            "clusterTime is not a BSON timestamp such as {\"$timestamp\": {\"t\": 1700000000,"
                + " \"i\": 1}}");
        time = ClusterTime.of(reader.readTimestamp());
      }
      case "documentKey" -> {
        refuseText(FeedDecoder.SCHEMA_FORMAT);
        require(BsonType.DOCUMENT, "documentKey is not a document");
        documentKey = BsonBytes.read(reader);
      }
      case "collectionUUID" -> {
        refuseText(FeedDecoder.SIMPLIFIED_JSON);
        require(BsonType.BINARY, "collectionUUID is not binary");
        ByteBuffer data = ByteBuffer.wrap(reader.readBinaryData().getData());
        uuid = new UUID(data.getLong(), data.getLong());
      }
      case "wallTime" -> {
        refuseText(FeedDecoder.SIMPLIFIED_JSON);
        reader.skipValue();
      }
      case "fullDocument" -> readFullDocument();
      case "changedFields" -> readPaths();
      case "updateDescription" -> readNested(this::readUpdateField);
      case "documentSize" -> {
        require(BsonType.INT32, "documentSize is not a 32-bit integer");
        bytes = Math.max(bytes, reader.readInt32());
      }
      default -> reader.skipValue();
    }
  }

  /** Left as bytes, since most of it is never looked at. */
  private void readFullDocument() {
    require(BsonType.DOCUMENT, "fullDocument is not a document");
    int start = reader.getBsonInput().getPosition();
    reader.skipValue();
    int length = reader.getBsonInput().getPosition() - start;
    bytes = Math.max(bytes, length);
    document = new RawBsonDocument(bson, start, length);
  }

  private void readUpdateField(String name) {
    if (name.equals("removedFields")) {
      readPaths();
    } else if (name.equals("updatedFields") && is(BsonType.DOCUMENT)) {
      reader.readStartDocument();
      while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
        changedFields.add(reader.readName());
        reader.skipValue();
      }
      reader.readEndDocument();
    } else {
      reader.skipValue();
    }
  }

  private void readPaths() {
    reader.readStartArray();
    while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
      changedFields.add(reader.readString());
    }
    reader.readEndArray();
  }

  private void readNested(Consumer<String> readValue) {
    if (is(BsonType.DOCUMENT)) {
      eachField(readValue);
    } else {
      reader.skipValue();
    }
  }

  private void readTokenField(String name) {
    copied |= name.equals("copyingData");
    if (name.equals("_data") && is(BsonType.STRING)) {
      String data = reader.readString();
      token = ResumeTokens.isOrdered(data) ? data : null;
    } else {
      reader.skipValue();
    }
  }

  private void readNamespaceField(String name) {
    switch (name) {
      case "db" -> database = readText("ns.db");
      case "coll" -> collection = readText("ns.coll");
      default -> reader.skipValue();
    }
  }

  private FeedRecord toRecord() {
    if (type == null) {
      throw new BadInputException(
          "not a change event: it has no operationType (publish.full.document.only must be false on"
              + " the connector)");
    }
    Operation operation = Operation.ofEventType(type);
    if (operation == null || copied) {
      return other(type);
    }
    if (time == null) {
      throw new BadInputException("the write has no clusterTime");
    }
    String namespace = namespace();
    if (documentKey == null || documentKey.isEmpty()) {
      throw new BadInputException("the write has no documentKey");
    }
    requireShallow(documentKey, MAX_KEY_DEPTH);
    if (objectIdBecameText(documentKey)) {
      throw new BadInputException(FeedDecoder.SIMPLIFIED_JSON);
    }
    return new FeedRecord.Write(
        operation, time, namespace, uuid, documentKey, token, bytes, document, changedFields);
  }

  /**
   * The token holds the key with its real types: an ObjectId's bytes, but a string's characters.
   */
  private boolean objectIdBecameText(BsonDocument key) {
    return token != null
        && key.get("_id") instanceof BsonString id
        && ObjectId.isValid(id.getValue())
        && token.contains("5F69640064" + id.getValue().toUpperCase(Locale.ROOT));
  }

  private FeedRecord other(String eventType) {
    if (!EVENT_TYPE.matcher(eventType).matches()) {
      throw new BadInputException("operationType is not a name such as insert or createIndexes");
    }
    if (time == null || copied) {
      return new FeedRecord.Other(ClusterTime.BEGINNING);
    }
    boolean ends =
        (eventType.equals("drop") || eventType.equals("rename"))
            && database != null
            && collection != null;
    return ends ? new FeedRecord.Drop(time, namespace()) : new FeedRecord.Other(time);
  }

  private String namespace() {
    if (database == null || collection == null || database.isEmpty() || collection.isEmpty()) {
      throw new BadInputException("the write has no ns with db and coll");
    }
    String namespace = database + '.' + collection;
    if (namespace.length() > MAX_NAMESPACE_LENGTH || namespace.indexOf('\0') >= 0) {
      throw new BadInputException("ns is not a name that MongoDB allows");
    }
    return namespace;
  }

  private static void requireShallow(BsonValue value, int levelsLeft) {
    if (levelsLeft < 0) {
      throw new BadInputException("documentKey is nested deeper than MongoDB allows");
    }
    if (value.isDocument()) {
      value.asDocument().values().forEach(child -> requireShallow(child, levelsLeft - 1));
    } else if (value.isArray()) {
      value.asArray().forEach(child -> requireShallow(child, levelsLeft - 1));
    }
  }

  private String readText(String name) {
    if (!is(BsonType.STRING)) {
      throw new BadInputException(name + " is not a string");
    }
    return reader.readString();
  }

  private void require(BsonType expected, String otherwise) {
    if (!is(expected)) {
      throw new BadInputException(otherwise);
    }
  }

  private void refuseText(String reason) {
    if (is(BsonType.STRING)) {
      throw new BadInputException(reason);
    }
  }

  private boolean is(BsonType expected) {
    return reader.getCurrentBsonType() == expected;
  }
}
