package io.shardwatch.benchmarks.keys;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One random collection, with the keys that were chosen for it.
 *
 * @param leastLoad under any legal key; infinite if there is none
 * @param leastSoundLoad the same among the sound ones
 */
record Contest(
    long seed,
    double leastLoad,
    double leastSoundLoad,
    Choice review,
    Choice rival,
    String description) {
  /**
   * @param load infinite where no key was chosen
   */
  record Choice(boolean made, boolean legal, double load) {}

  static Contest of(long seed) {
    RandomCollection collection = RandomCollection.of(seed);
    var oracle = new KeyOracle(collection);
    Map<KeyOracle.Key, KeyOracle.Score> scores =
        oracle.legalKeys().stream().collect(Collectors.toMap(key -> key, oracle::scoreOf));
    Optional<KeyOracle.Key> best =
        scores.keySet().stream()
            .filter(key -> scoreIn(scores, key).sound())
            .min(Comparator.comparingDouble(key -> scoreIn(scores, key).load()));
    Function<Optional<KeyOracle.Key>, Choice> judged =
        chosen ->
            chosen
                .map(key -> new Choice(true, scores.containsKey(key), scoreIn(scores, key).load()))
                .orElse(new Choice(false, true, Double.POSITIVE_INFINITY));
    JsonNode recommended = collection.review().path("recommended");
    return new Contest(
        seed,
        scores.values().stream()
            .mapToDouble(KeyOracle.Score::load)
            .min()
            .orElse(Double.POSITIVE_INFINITY),
        judged.apply(best).load,
        judged.apply(keyIn(recommended, collection)),
        judged.apply(new SingleFields(collection, oracle).choice()),
        "%s on %d shards; the best sound key is %s"
            .formatted(
                recommended,
                collection.shards(),
                best.map(
                        key ->
                            new KeyPattern(collection.namesOf(key.fields()), key.hashed())
                                .toString())
                    .orElse("none")));
  }

  boolean hasASoundKey() {
    return Double.isFinite(leastSoundLoad);
  }

  private static KeyOracle.Score scoreIn(
      Map<KeyOracle.Key, KeyOracle.Score> scores, KeyOracle.Key key) {
    return scores.getOrDefault(key, new KeyOracle.Score(Double.POSITIVE_INFINITY, false));
  }

  private static Optional<KeyOracle.Key> keyIn(JsonNode json, RandomCollection collection) {
    List<String> names = collection.fields().stream().map(RandomField::name).toList();
    return json.isNull()
        ? Optional.empty()
        : Optional.of(
            new KeyOracle.Key(
                json.propertyStream().map(field -> names.indexOf(field.getKey())).toList(),
                json.valueStream().map(JsonNode::asText).toList().indexOf("hashed")));
  }
}
