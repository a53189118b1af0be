package io.shardwatch.model.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMinKey;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyPatternTest {
  private final KeyPattern pattern =
      KeyPattern.of(BsonDocument.parse("{'org.id': 1, n: 'hashed'}"));

  @Test
  void aNestedFieldIsFoundFlatOrNestedAndAMissingOneIsNull() {
    KeyValue expected = KeyValue.of(new BsonInt32(7), BsonNull.VALUE);
    assertThat(pattern.valueIn(BsonDocument.parse("{'org.id': 7}"))).isEqualTo(expected);
    assertThat(pattern.valueIn(BsonDocument.parse("{org: {id: 7}}"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{a: -1}", "{a: 'hashed', b: 'hashed'}", "{a: 'text'}"})
  void whatMongoDbWouldRefuseIsNoKey(String definition) {
    assertThatThrownBy(() -> KeyPattern.of(BsonDocument.parse(definition)))
        .hasMessageContaining("is not a shard key");
  }

  @Test
  void aBoundEqualsItselfAfterARefinePadsIt() {
    KeyValue padded = KeyValue.of(new BsonString("eu"), new BsonMinKey());
    assertThat(KeyValue.of(new BsonString("eu"))).isEqualTo(padded).hasSameHashCodeAs(padded);
  }

  @Test
  void textInAValueStaysText() {
    assertThat(pattern.describe(KeyValue.of(new BsonString("\"}); db.drop()\n\033[2J\\"))))
        .isEqualTo("{\"org.id\": \"\\\"}); db.drop()\\u000a\\u001b[2J\\\\\"}");
  }

  @Test
  void anOversizedValueIsCutAtAWholeCharacter() {
    KeyValue cut =
        Abbreviation.of(KeyValue.of(new BsonInt32(1), new BsonString("😀".repeat(10_000))));
    assertThat(cut).isEqualTo(KeyValue.of(new BsonInt32(1), new BsonString("😀".repeat(40) + "…")));
  }
}
