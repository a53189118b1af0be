package io.shardwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogConnectorTest {

  @ParameterizedTest(name = "{4}")
  @CsvSource({
    "s, l, 3, routing samples.topic load.topic, each topic gets a task of its own",
    "s, l, 2, routing samples.topic, samples go first",
    "s, l, 1, routing, nothing shares the routing's",
    ", l, 2, routing load.topic, load needs no samples",
    "s, , 3, routing samples.topic, an older configuration names no topic for load",
    ", , 2, routing, nor for samples"
  })
  void theFirstTaskOnlyRoutes(
      String samplesTopic, String loadTopic, int maxTasks, String tasks, String why) {
    Map<String, String> settings = new HashMap<>(Map.of(CatalogConnector.TOPIC, "c"));
    settings.compute(CatalogConnector.SAMPLES_TOPIC, (name, none) -> samplesTopic);
    settings.compute(CatalogConnector.LOAD_TOPIC, (name, none) -> loadTopic);
    var connector = new CatalogConnector();
    connector.start(settings);

    assertThat(connector.taskConfigs(maxTasks))
        .as(why)
        .map(task -> task.getOrDefault(CatalogTask.FILLS, "routing"))
        .containsExactly(tasks.split(" ", -1));
  }
}
