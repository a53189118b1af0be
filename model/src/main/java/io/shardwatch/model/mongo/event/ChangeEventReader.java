package io.shardwatch.model.mongo.event;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.key.BsonCursor;
import io.shardwatch.model.mongo.key.RecentTexts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.BsonType;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/** Picks the few fields that matter out of one BSON change event, and skips the rest unread. */
final class ChangeEventReader {
  /** MongoDB allows 255 bytes. */
  private static final int MAX_NAMESPACE_LENGTH = 512;

  private static final String NO_TYPE =
      "not a change event: it has no operationType (publish.full.document.only must be false on"
          + " the connector)";

  private static final Pattern EVENT_TYPE = Pattern.compile("[a-z][A-Za-z]*");

  /** With room for several thousand active collections. */
  private static final RecentTexts NAMESPACES =
      new RecentTexts(16, ChangeEventReader::readNamespace);

  private @Nullable String type;
  private @Nullable ClusterTime time;
  private @Nullable ClusterTime gapFrom;
  private String namespace = "";
  private String renamedTo = "";
  private @Nullable UUID uuid;
  private @Nullable BsonDocument documentKey;
  private @Nullable String token;
  private boolean copied;
  private int bytes;
  private int updateBytes;
  private @Nullable BsonDocument document;
  private List<String> changedFields = List.of();

  private ChangeEventReader() {}

  static FeedRecord read(byte[] bson) {
    var event = new ChangeEventReader();
    for (var field = new BsonCursor(bson, 0, bson.length); field.next(); ) {
      if (!field.is(BsonType.NULL)) {
        event.readField(field);
      }
    }
    if (event.type == null) {
      throw new BadInputException(ForeignEvents.byFields(namesIn(bson)).orElse(NO_TYPE));
    }
    return event.toRecord(event.type);
  }

  private static Set<String> namesIn(byte[] bson) {
    Set<String> names = new HashSet<>();
    for (var field = new BsonCursor(bson, 0, bson.length); field.next(); ) {
      names.add(field.name());
    }
    return names;
  }

  private void readField(BsonCursor field) {
    switch (field.name()) {
      case "_id" -> readToken(field);
      case "ns" -> namespace = namespaceIn(field);
      case "to" -> renamedTo = namespaceIn(field);
      case "operationType" -> {
        require(field, BsonType.STRING, "operationType is not a string");
        type = field.word();
      }
      case "clusterTime" -> time = timeIn(field);
      case FeedRecord.Gap.FROM -> gapFrom = timeIn(field);
      case "documentKey" -> readKey(field);
      case "collectionUUID" -> {
        refuseText(field, FeedDecoder.SIMPLIFIED_JSON);
        require(field, BsonType.BINARY, "collectionUUID is not binary");
        uuid = field.uuid();
      }
      case "wallTime" -> refuseText(field, FeedDecoder.SIMPLIFIED_JSON);
      case "fullDocument" -> {
        require(field, BsonType.DOCUMENT, "fullDocument is not a document");
        bytes = Math.max(bytes, field.size());
        document = field.rawDocument();
      }
      case "changedFields" -> readPaths(field, BsonCursor::text);
      case "updateDescription" -> readUpdate(field);
      case "documentSize" -> {
        require(field, BsonType.INT32, "documentSize is not a 32-bit integer");
        bytes = Math.max(bytes, field.int32());
      }
      case "updateSize" -> {
        require(field, BsonType.INT32, "updateSize is not a 32-bit integer");
        updateBytes = Math.max(updateBytes, field.int32());
      }
      default -> {}
    }
  }

  private void readKey(BsonCursor key) {
    refuseText(key, FeedDecoder.SCHEMA_FORMAT);
    require(key, BsonType.DOCUMENT, "documentKey is not a document");
    if (key.size() > Limits.KEY_BYTES) {
      throw new BadInputException(
          "documentKey is larger than the limit of " + (Limits.KEY_BYTES >> 10) + " KiB");
    }
    documentKey = key.value().asDocument();
  }

  private void readToken(BsonCursor id) {
    if (!id.is(BsonType.DOCUMENT)) {
      return;
    }
    for (BsonCursor field = id.fields(); field.next(); ) {
      String name = field.name();
      if (name.equals("_data") && field.is(BsonType.STRING)) {
        String data = field.text();
        token = ResumeTokens.isOrdered(data) ? data : null;
      } else if (name.equals("copyingData")) {
        copied = true;
      }
    }
  }

  private void readUpdate(BsonCursor update) {
    if (!update.is(BsonType.DOCUMENT)) {
      return;
    }
    for (BsonCursor field = update.fields(); field.next(); ) {
      if (field.name().equals("removedFields") && field.is(BsonType.ARRAY)) {
        readPaths(field, BsonCursor::text);
      } else if (field.name().equals("updatedFields") && field.is(BsonType.DOCUMENT)) {
        updateBytes = Math.max(updateBytes, field.size());
        readPaths(field, BsonCursor::name);
      }
    }
  }

  private void readPaths(BsonCursor parent, Function<BsonCursor, String> path) {
    changedFields = new ArrayList<>(changedFields);
    for (BsonCursor child = parent.fields(); child.next(); ) {
      changedFields.add(path.apply(child));
    }
  }

  private static ClusterTime timeIn(BsonCursor field) {
    require(
        field,
        BsonType.TIMESTAMP,
        "clusterTime is not a BSON timestamp such as {\"$timestamp\": {\"t\": 1700000000, \"i\":"
            + " 1}}");
    return ClusterTime.of(new BsonTimestamp(field.int64()));
  }

  /** Empty unless it names a collection. */
  private static String namespaceIn(BsonCursor field) {
    return field.is(BsonType.DOCUMENT) ? field.through(NAMESPACES) : "";
  }

  private static String readNamespace(byte[] bson, int from, int to) {
    Map<String, String> parts = new HashMap<>(Map.of("db", "", "coll", ""));
    for (var field = new BsonCursor(bson, from, to); field.next(); ) {
      if (parts.containsKey(field.name()) && !field.is(BsonType.NULL)) {
        require(field, BsonType.STRING, "ns." + field.name() + " is not a string");
        parts.put(field.name(), field.text());
      }
    }
    String name = parts.get("db") + '.' + parts.get("coll");
    if (name.length() > MAX_NAMESPACE_LENGTH || name.indexOf('\0') >= 0) {
      throw new BadInputException("ns is not a name that MongoDB allows");
    }
    return parts.containsValue("") ? "" : name;
  }

  private FeedRecord toRecord(String eventType) {
    Operation operation = Operation.ofEventType(eventType);
    if (operation == null || copied) {
      return other(eventType);
    }
    if (time == null) {
      throw new BadInputException("the write has no clusterTime");
    }
    if (namespace.isEmpty()) {
      throw new BadInputException("the write has no ns with db and coll");
    }
    if (documentKey == null || documentKey.isEmpty()) {
      throw new BadInputException("the write has no documentKey");
    }
    if (token != null && token.length() > Limits.TOKEN_LENGTH) {
      throw new BadInputException(
          "the resume token is longer than that of any key within the limit");
    }
    if (objectIdBecameText(documentKey)) {
      throw new BadInputException(FeedDecoder.SIMPLIFIED_JSON);
    }
    // An update's fullDocument is only looked up, and says nothing of what was written.
    int written = operation == Operation.UPDATE ? updateBytes : bytes;
    return new FeedRecord.Write(
        operation, time, namespace, uuid, documentKey, token, written, document, changedFields);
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
    if (eventType.equals(FeedRecord.Gap.TYPE) && gapFrom != null) {
      return new FeedRecord.Gap(gapFrom, time);
    }
    if (eventType.equals("invalidate")) {
      return new FeedRecord.Invalidated(time);
    }
    return eventType.equals("drop") || eventType.equals("rename")
        ? new FeedRecord.Drop(
            time, Stream.of(namespace, renamedTo).filter(name -> !name.isEmpty()).toList())
        : new FeedRecord.Other(time);
  }

  private static void require(BsonCursor field, BsonType expected, String otherwise) {
    if (!field.is(expected)) {
      throw new BadInputException(otherwise);
    }
  }

  private static void refuseText(BsonCursor field, String reason) {
    if (field.is(BsonType.STRING)) {
      throw new BadInputException(reason);
    }
  }
}
