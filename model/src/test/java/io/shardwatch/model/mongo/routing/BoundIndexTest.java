package io.shardwatch.model.mongo.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.testing.TruthValues;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundIndexTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "customer-"})
  void itFindsWhatASortedSetFinds(String sharedStart) {
    var random = new SplittableRandom(2);
    List<BsonValue> values =
        TruthValues.all().stream()
            .map(
                value ->
                    value.isString()
                        ? new BsonString(sharedStart + value.asString().getValue())
                        : value)
            .toList();
    List<BsonValue> others =
        Stream.of("", "c", "custom", "customer", "customer.", "d", "é", "\uFFFF", "😀")
            .<BsonValue>map(BsonString::new)
            .toList();
    for (int round = 0; round < 200; round++) {
      var bounds = new TreeSet<>(List.of(KeyValue.LOWEST));
      for (int i = random.nextInt(1 << random.nextInt(10)); i > 0; i--) {
        bounds.add(
            KeyValue.of(
                values.get(random.nextInt(values.size())), new BsonInt32(random.nextInt(3))));
      }
      List<KeyValue> sorted = List.copyOf(bounds);
      var index = new BoundIndex(sorted);
      Stream.concat(values.stream(), others.stream())
          .map(value -> KeyValue.of(value, new BsonInt32(1)))
          .forEach(key -> assertThat(sorted.get(index.floor(key))).isSameAs(bounds.floor(key)));
    }
  }
}
