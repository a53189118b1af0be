package io.shardwatch.model.mongo.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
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
    assertThat(cut.field(0)).isEqualTo(new BsonInt32(1));
    assertThat(cut.field(1).asString().getValue()).matches("(😀){36}…#\\w{13}");
  }

  @Test
  void aCutValueKeepsItsIdentityAndItsHash() {
    KeyPattern key = KeyPattern.parse("{k: 'hashed'}");
    List<KeyValue> whole =
        IntStream.range(0, 500)
            .mapToObj(i -> KeyValue.of(new BsonString("p".repeat(400) + i)))
            .toList();
    List<KeyValue> cut = whole.stream().map(Abbreviation::of).toList();

    assertThat(cut).doesNotHaveDuplicates().allMatch(Abbreviation::isCut);
    assertThat(cut.stream().map(key::positionOfKept))
        .containsExactlyElementsOf(whole.stream().map(key::position).toList());
    assertThat(key.position(cut.get(0)))
        .as("routing takes no text for a hash")
        .isNotEqualTo(key.position(whole.get(0)));
  }

  @Test
  void aValueThatAnEarlierReleaseCutIsStillNoBound() {
    assertThat(Abbreviation.isCut(KeyValue.of(new BsonString("p".repeat(320) + "…")))).isTrue();
  }
}
