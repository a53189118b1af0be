package io.shardwatch.model.mongo.event;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.shardwatch.model.ClusterTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DumpLinesTest {
  private static final String KEY = "{\"_id\": {\"_data\": \"826AB13B80000000032B04\"}}";
  private static final String EVENT =
      """
      {"_id": {"_data": "826AB13B80000000032B04"}, "operationType": "insert", \
      "clusterTime": {"$timestamp": {"t": 1790000000, "i": 3}}, \
      "ns": {"db": "shop", "coll": "orders"}, "documentKey": {"_id": 7}}\
      """;

  static Stream<String> linesWithTheEvent() {
    return Stream.of(
        KEY + '\t' + EVENT,
        "null\t" + EVENT,
        "CreateTime:1790000000000\t" + EVENT,
        "CreateTime:1\tPartition:0\tOffset:7\tNO_HEADERS\t" + KEY + '\t' + quoted(EVENT),
        kcat(quoted(EVENT)),
        kcat(quoted("{\"schema\": {}, \"payload\": " + quoted(EVENT) + '}')),
        '\t' + EVENT,
        EVENT + '\t',
        EVENT.replace(" ", "\t"),
        EVENT.replace("}, \"operationType", "},\t\"operationType"),
        EVENT.replace("1790000000, \"i\": 3", "\"1790000000\", \"i\": \"3\""));
  }

  @ParameterizedTest
  @MethodSource("linesWithTheEvent")
  void whatStandsAroundAnEventChangesNothing(String line) {
    ParsedEvent parsed = DumpLines.parse(line);
    assertThat(parsed.record())
        .isInstanceOf(FeedRecord.Write.class)
        .isEqualTo(FeedDecoder.parseText(null, EVENT).record())
        .isEqualTo(FeedDecoder.decode(null, parsed.bson()));
  }

  @Test
  void aHeartbeatTakesItsTimeFromThePrintedKey() {
    assertThat(Stream.of("Offset:7\t" + KEY + "\tnull", KEY + '\t', kcat("null")))
        .map(line -> DumpLines.parse(line).record())
        .containsOnly(new FeedRecord.Heartbeat(ClusterTime.of(1790000000, 3)));
  }

  @Test
  void noEventIsLostInSilence() {
    assertThat(Stream.of(EVENT + '\t' + EVENT, KEY + '\t' + EVENT.substring(0, 90), "{\"_id\t"))
        .map(line -> DumpLines.parse(line).record())
        .hasOnlyElementsOfType(FeedRecord.Malformed.class);
  }

  @Test
  void anotherSeparatorIsNamed() {
    assertThat(DumpLines.parse("Partition:0|" + EVENT).record())
        .asString()
        .contains("key.separator");
    assertThat(DumpLines.parse(KEY + " - " + EVENT).record())
        .isInstanceOf(FeedRecord.Malformed.class);
  }

  private static String kcat(String payload) {
    return "{\"topic\": \"t\", \"partition\": 0, \"offset\": 7, \"key\": %s, \"payload\": %s}"
        .formatted(quoted(KEY), payload);
  }

  private static String quoted(String text) {
    return new TextNode(text).toString();
  }
}
