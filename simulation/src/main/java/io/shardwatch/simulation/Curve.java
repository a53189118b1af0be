package io.shardwatch.simulation;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * A value over time: one number, or points such as {@code {15m: 0, 35m: 100}} joined by straight
 * lines and level beyond both ends. {@code repeat: 1d} makes it a cycle, and {@code growth: 20}
 * bends each line into an exponential whose slope grows by that factor.
 */
public record Curve(NavigableMap<Long, Double> points, long repeatSeconds, double growth) {

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Curve of(JsonNode node) {
    NavigableMap<Long, Double> points = new TreeMap<>();
    if (node.isNumber()) {
      points.put(0L, node.asDouble());
    }
    node.properties().stream()
        .filter(point -> !Set.of("repeat", "growth").contains(point.getKey()))
        .forEach(
            point ->
                points.put(
                    Durations.parse(point.getKey()).toSeconds(), point.getValue().asDouble()));
    if (points.isEmpty()) {
      throw new BadInputException("a rate needs a number, or at least one point in time");
    }
    return new Curve(
        points,
        Durations.parse(node.path("repeat").asText("0s")).toSeconds(),
        node.path("growth").asDouble(1));
  }

  public double at(long elapsedSeconds) {
    long second = repeatSeconds == 0 ? elapsedSeconds : elapsedSeconds % repeatSeconds;
    Map.Entry<Long, Double> from = points.floorEntry(second);
    Map.Entry<Long, Double> to = points.higherEntry(second);
    if (from == null || to == null) {
      return (from == null ? points.firstEntry() : from).getValue();
    }
    double along = (double) (second - from.getKey()) / (to.getKey() - from.getKey());
    double bent = growth == 1 ? along : (Math.pow(growth, along) - 1) / (growth - 1);
    return from.getValue() + bent * (to.getValue() - from.getValue());
  }
}
