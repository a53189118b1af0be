package io.shardwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogConnectorTest {
  @ParameterizedTest
  @CsvSource({"3, ROUTING SURVEY", "2, ROUTING SURVEY", "1, BOTH"})
  void theRoutingHasATaskToItselfWhereThereAreTwo(int maxTasks, String tasks) {
    var connector = new CatalogConnector();
    connector.start(Map.of(CatalogConnector.TOPIC, "c", CatalogConnector.SAMPLES_TOPIC, "s"));
    assertThat(connector.taskConfigs(maxTasks))
        .map(task -> task.get(CatalogTask.WORK))
        .containsExactly(tasks.split(" ", -1));
  }
}
