package io.shardwatch.model.mongo.key;

import static org.assertj.core.api.Assertions.assertThat;

import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NextValueTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "null | {$numberDouble: '-Infinity'}",
        "7 | 7.000001",
        "{$numberLong: '-4611686018427387904'} | {$numberLong: '-4611686018427387903'}",
        "{$numberDecimal: '0.1'} | {$numberDecimal: '0.1000001'}",
        "'acme' | 'acme '",
        "{a: 1} | {a: 1, b: null}",
        "HexData(0, '01ff') | HexData(0, '0200')",
        "ObjectId('0000000000000000000000ff') | ObjectId('000000000000000000000100')",
        "false | true",
        "true | {$date: 0}",
        "{$date: 5} | {$date: 6}",
        "Timestamp(1, 2) | Timestamp(1, 3)"
      })
  void theBoundLiesAboveAValueAndNotAboveItsNeighbour(String value, String neighbour) {
    BsonValue next = NextValue.after(parse(value)).orElseThrow();

    assertThat(BsonOrder.compare(next, parse(value))).isPositive();
    assertThat(BsonOrder.compare(next, parse(neighbour))).isNotPositive();
  }

  @Test
  void theHighestValueOfATypeHasNone() {
    assertThat(NextValue.after(new BsonInt64(Long.MAX_VALUE))).isEmpty();
    assertThat(NextValue.after(parse("HexData(0, 'ffff')"))).isEmpty();
  }

  private static BsonValue parse(String value) {
    return BsonDocument.parse("{v: " + value + "}").get("v");
  }
}
