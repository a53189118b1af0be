package io.shardwatch.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How one key of a review would spread the load, for a drawing.
 *
 * @param faults the alerts that it would raise
 * @param blocked whether MongoDB would refuse it, or the application fail under it
 * @param tradeOff empty in a review that an earlier release saved
 * @param queries the shares that go to one, some and all shards; empty where none are known
 */
public record KeyPicture(
    String key,
    boolean current,
    boolean yours,
    boolean recommended,
    String tradeOff,
    Spread writes,
    Spread bytes,
    String values,
    List<String> faults,
    boolean blocked,
    List<Double> queries) {

  /**
   * @param shares by shard; empty where they are unknown
   * @param scale the share that fills a drawing, which is the same for all of a review's keys
   */
  public record Spread(Map<String, Double> shares, double scale) {
    public double even() {
      return 1.0 / shares.size();
    }

    /** Whether it has over one and a half times an even share. */
    public boolean standsOut(double share) {
      return share > 1.5 * even();
    }

    public String caption() {
      return shares.entrySet().stream()
          .max(Map.Entry.comparingByValue())
          .map(
              most ->
                  "at most %s, on %s".formatted(Figures.percent(most.getValue()), most.getKey()))
          .orElse("not known");
    }
  }

  static List<KeyPicture> allIn(JsonNode review) {
    List<JsonNode> keys = review.path("keys").valueStream().toList();
    double scale =
        keys.stream()
            .flatMap(key -> Stream.of(key.path("writeShares"), key.path("byteShares")))
            .flatMap(JsonNode::valueStream)
            .mapToDouble(JsonNode::asDouble)
            .max()
            .orElse(1);
    return keys.stream()
        .map(
            key ->
                new KeyPicture(
                    ReviewText.shell(key.path("key")),
                    key.path("origin").asText().equals("current"),
                    key.path("origin").asText().equals("candidate"),
                    ReviewText.isRecommended(key, review),
                    key.path("tradeOff").asText(),
                    spreadOf(key.path("writeShares"), scale),
                    spreadOf(key.path("byteShares"), scale),
                    valuesOf(key),
                    ReviewText.alertsOf(key),
                    ReviewText.blocksOf(key).findAny().isPresent(),
                    key.path("queries").isEmpty()
                        ? List.of()
                        : ReviewText.SPREADS.stream()
                            .map(spread -> ReviewText.shareOf(key, spread))
                            .toList()))
        .toList();
  }

  private static Spread spreadOf(JsonNode byShard, double scale) {
    Map<String, Double> shares = new TreeMap<>(Names.NATURAL);
    byShard.properties().forEach(shard -> shares.put(shard.getKey(), shard.getValue().asDouble()));
    return new Spread(shares, scale);
  }

  private static String valuesOf(JsonNode key) {
    if (key.path("distinctValues").isNull()) {
      return "Its values have not been seen";
    }
    String direction = key.path("direction").asText();
    return "%s%s, the busiest with %s%s"
        .formatted(
            key.path("estimated").asBoolean() ? "About " : "",
            Figures.plural(key.path("distinctValues").asLong(), "value"),
            Figures.percent(key.at("/topValues/0/share").asDouble()),
            Set.of("rising", "falling").contains(direction) ? "; " + direction : "");
  }
}
