package io.shardwatch.app.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Story;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The cluster that the demo plays. */
public record DemoShop(Scenario scenario) {
  public static final Scope SCOPE =
      new Scope(
          List.of(),
          List.of(),
          Map.of(
              "shop.orders",
              List.of(KeyPattern.parse("{status: 1}"), KeyPattern.parse("{createdAt: 1}"))));

  private static final long SEED = 1;
  private static final long MINUTE = Duration.ofMinutes(1).toSeconds();

  public static DemoShop load() throws IOException {
    try (InputStream yaml = requireNonNull(DemoShop.class.getResourceAsStream("/demo.yaml"))) {
      return new DemoShop(Scenario.parse(new String(yaml.readAllBytes(), UTF_8)));
    }
  }

  /** It starts on a whole minute, since the forecast works by the minute. */
  public Story storyUntil(long epochSecond) {
    long start = epochSecond - scenario.duration().toSeconds();
    return new Story(scenario, start - start % MINUTE, SEED);
  }
}
