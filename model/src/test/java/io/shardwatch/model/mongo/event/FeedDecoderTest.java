package io.shardwatch.model.mongo.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.testing.Damage;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedDecoderTest {
  private static final String TOKEN =
      "826B358EB0000000022B0446645F696400646B358EB0555BF48EE239F76A0004";
  private static final BsonDocument EVENT =
      BsonDocument.parse(
          """
          {_id: {_data: '%s'}, operationType: 'insert', clusterTime: {$timestamp: {t: 1798672048, i: 2}},
           collectionUUID: UUID('1b45d101-057e-46e9-ab9a-0f1237701de2'), wallTime: ISODate('2026-12-30T23:07:28Z'),
           ns: {db: 'shop', coll: 'orders.eu'}, fullDocument: {a: 1},
           documentKey: {at: ISODate('1969-01-02T03:04:05Z'), n: NumberLong('9007199254740993'), d: NumberDecimal('1.5'),
                         b: BinData(0, 'AQI='), _id: ObjectId('6b358eb0555bf48ee239f76a')}}
          """
              .formatted(TOKEN));
  private static final FeedRecord WRITE =
      new FeedRecord.Write(
          Operation.INSERT,
          ClusterTime.of(1798672048, 2),
          "shop.orders.eu",
          UUID.fromString("1b45d101-057e-46e9-ab9a-0f1237701de2"),
          EVENT.getDocument("documentKey"),
          TOKEN,
          12,
          EVENT.getDocument("fullDocument"),
          List.of());

  @SuppressWarnings("deprecation") // The connector's default is the legacy strict mode.
  static Stream<byte[]> forms() {
    Stream<String> bare =
        Stream.of(JsonMode.EXTENDED, JsonMode.RELAXED, JsonMode.STRICT)
            .map(mode -> EVENT.toJson(JsonWriterSettings.builder().outputMode(mode).build()));
    String base64 = Base64.getEncoder().encodeToString(BsonBytes.of(EVENT));
    Stream<String> texts =
        Stream.concat(
            bare.flatMap(json -> Stream.of(json, quoted(json), enveloped(quoted(json)))),
            Stream.of(quoted(base64), enveloped(quoted(base64))));
    return Stream.concat(Stream.of(BsonBytes.of(EVENT)), texts.map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest(name = "form {index}")
  @MethodSource("forms")
  void everyFormOfAnEventIsTheSameWrite(byte[] value) {
    assertThat(FeedDecoder.decode(null, value)).isEqualTo(WRITE);
  }

  @Test
  void aHeartbeatTakesItsTimeFromItsKeyHoweverItIsWrapped() {
    String key = "{\"_data\": \"826B358EB0000000072B0429296E1404\"}";
    var expected = new FeedRecord.Heartbeat(ClusterTime.of(1798672048, 7));
    assertThat(FeedDecoder.decode(key.getBytes(UTF_8), null)).isEqualTo(expected);
    assertThat(FeedDecoder.decode(quoted(key).getBytes(UTF_8), "null".getBytes(UTF_8)))
        .isEqualTo(expected);
    assertThat(
            FeedDecoder.decode(
                enveloped(quoted(key)).getBytes(UTF_8), enveloped("null").getBytes(UTF_8)))
        .isEqualTo(expected);
  }

  @Test
  void simplifiedJsonIsRefusedEvenWhenOnlyTheIdGivesItAway() {
    BsonDocument event =
        EVENT
            .clone()
            .append("documentKey", BsonDocument.parse("{_id: '6b358eb0555bf48ee239f76a'}"));
    assertThat(DumpLines.parse(event.toJson()).record())
        .isEqualTo(new FeedRecord.Malformed(FeedDecoder.SIMPLIFIED_JSON));
    event.put(
        "_id", BsonDocument.parse("{_data: '826B358EB0000000022B04463C5F6964003C3662333538'}"));
    assertThat(DumpLines.parse(event.toJson()).record())
        .as("an _id that really is text")
        .isInstanceOf(FeedRecord.Write.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{before: null, after: '{}', updateDescription: null, source: {connector: 'mongodb'}, op:"
            + " 'c', ts_ms: 1}",
        "{after: null, updateDescription: {updatedFields: '{}'}, source: {}, op: 'u', ts_ms: 1}",
        "{_id: 1, name: 'flattened', __deleted: false}"
      })
  void debeziumIsNamedWithOrWithoutItsSchema(String value) {
    assertThat(List.of(value, enveloped(value)))
        .map(json -> FeedDecoder.decode("{id: '1'}".getBytes(UTF_8), json.getBytes(UTF_8)))
        .allSatisfy(
            record ->
                assertThat(FeedDecoder.unroutableFormatOf(record))
                    .get()
                    .asString()
                    .contains("Debezium", "connector-config")
                    .doesNotContain("output.format", "publish.full"));
  }

  @Test
  void onlyAConnectorsFormatCondemnsATopic() {
    assertThat(FeedDecoder.unroutableFormatOf(DumpLines.parse(enveloped("{a: 1}")).record()))
        .contains(FeedDecoder.SCHEMA_FORMAT);
    assertThat(FeedDecoder.unroutableFormatOf(DumpLines.parse("{\"cut").record())).isEmpty();
    assertThat(FeedDecoder.unroutableFormatOf(WRITE)).isEmpty();
  }

  @Test
  void avroIsNamed() {
    assertThat(FeedDecoder.decode(null, new byte[] {0, 0, 0, 0, 7, 2, 'a', 'b'}))
        .asString()
        .contains("Avro", "output.format.value=json");
  }

  @Test
  void copiesOfExistingDocumentsAreNoWrites() {
    assertThat(
            DumpLines.parse(
                    "{_id: {_id: 1, copyingData: true}, operationType: 'insert', ns: {db: 'a',"
                        + " coll: 'b'}, documentKey: {_id: 1}}")
                .record())
        .isInstanceOf(FeedRecord.Other.class);
  }

  @ParameterizedTest
  @CsvSource({
    "operationType,publish.full.document.only",
    "clusterTime,no clusterTime",
    "ns,no ns",
    "documentKey,no documentKey"
  })
  void aMissingFieldIsNamed(String field, String reason) {
    BsonDocument event = EVENT.clone();
    event.remove(field);
    assertThat(DumpLines.parse(event.toJson()).record())
        .isInstanceOfSatisfying(
            FeedRecord.Malformed.class,
            malformed -> assertThat(malformed.reason()).contains(reason));
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT", " insert", "insert.", ""})
  void aMisspeltWriteIsNotPassedOverAsAnotherEventType(String type) {
    assertThat(
            DumpLines.parse(EVENT.clone().append("operationType", new BsonString(type)).toJson())
                .record())
        .isInstanceOf(FeedRecord.Malformed.class);
  }

  @Test
  void twoEventsOnOneLineAreNotReadAsOne() {
    assertThat(DumpLines.parse(EVENT.toJson() + EVENT.toJson()).record())
        .isInstanceOf(FeedRecord.Malformed.class);
  }

  @Test
  void endlessNestingIsRejected() {
    assertThat(DumpLines.parse("{\"a\":".repeat(200_000)).record())
        .isInstanceOf(FeedRecord.Malformed.class);
  }

  @Test
  void damagedRecordsNeverThrowAndTheirReasonsQuoteNothing() {
    var random = new SplittableRandom(1);
    Set<String> reasons = new HashSet<>();
    forms()
        .forEach(
            form -> {
              for (int i = 0; i < 1500; i++) {
                byte[] damaged = Damage.to(form, random);
                if (FeedDecoder.decode(null, damaged) instanceof FeedRecord.Malformed malformed) {
                  reasons.add(malformed.reason());
                }
              }
            });
    assertThat(reasons).hasSizeBetween(5, 25);
  }

  private static String quoted(String text) {
    return new TextNode(text).toString();
  }

  private static String enveloped(String payload) {
    return "{\"schema\":{\"type\":\"string\",\"optional\":false},\"payload\":" + payload + "}";
  }
}
