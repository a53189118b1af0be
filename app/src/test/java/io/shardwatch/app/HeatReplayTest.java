package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.files.Recording;
import io.shardwatch.app.testing.Cli;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@link HeatIT} recorded on a real cluster raises the alerts that it raised there. */
class HeatReplayTest {
  @ParameterizedTest
  @CsvSource({
    "reading, true, shard1 reads reading.orders hot_range",
    "scanning, false, shard2 busy_time scanning.notes slow_operations",
    "bulky, true, shard0 reads bulky.readings time_series; shard1 write_bytes bulky.orders"
        + " large_documents"
  })
  void eachKindOfHeatIsFound(String name, boolean lowerFloors, String alerts) {
    Path recording = Cli.ROOT.resolve("testdata/heat").resolve(name);
    List<Object> args =
        new ArrayList<>(
            List.of(
                "replay",
                Recording.eventsIn(recording),
                "--routing",
                Recording.routingIn(recording),
                "--format=json"));
    args.addAll(lowerFloors ? List.of(HeatIT.LOWER_FLOORS) : List.of());
    assertThat(Cli.run(args.toArray()).json().path("firing").valueStream())
        .filteredOn(alert -> alert.path("kind").asText().equals("hot_shard"))
        .map(HeatIT::describe)
        .containsExactlyInAnyOrder(alerts.split("; ", -1));
  }
}
