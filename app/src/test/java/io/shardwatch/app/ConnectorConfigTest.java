package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.shardwatch.app.testing.Cli;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectorConfigTest {
  private static final String SECRET = "${secrets:db/monitor:password}";

  @Test
  void strimziGetsResourcesWithoutWhatItForbidsAndAStreamFromSecondaries() throws IOException {
    Cli printed =
        Cli.run(
            "connector-config",
            "--platform=strimzi",
            "--cluster=Eu_1",
            "--secret-uri=mongodb://m:" + SECRET + "@host");
    List<JsonNode> resources =
        new YAMLMapper().readerFor(JsonNode.class).<JsonNode>readValues(printed.out()).readAll();

    assertThat(resources)
        .hasSize(2)
        .allSatisfy(
            resource -> {
              assertThat(resource.at("/metadata/name").asText()).matches("[a-z0-9-]+");
              assertThat(resource.at("/spec/autoRestart/enabled").asBoolean()).isTrue();
              assertThat(resource.at("/spec/config").properties())
                  .extracting(Map.Entry::getKey)
                  .doesNotContain("tasks.max", "connector.class");
            });
    assertThat(resources)
        .map(
            resource ->
                resource.at("/spec/tasksMax").asInt()
                    + " "
                    + resource.at("/spec/config/connection.uri").asText())
        .containsExactly(
            "1 mongodb://m:"
                + SECRET
                + "@host/?readPreference=secondaryPreferred&maxStalenessSeconds=90",
            "2 mongodb://m:" + SECRET + "@host");
  }

  @Test
  void aPlaceholderForTheWholeUriStaysWholeAndAPasswordInItsPlaceIsRefused() {
    Cli printed =
        Cli.run("connector-config", "--platform=msk", "--only=changes", "--secret-uri=" + SECRET);

    assertThat(printed.json().at("/connectorConfiguration/connection.uri").asText())
        .isEqualTo(SECRET);
    assertThat(printed.err()).contains("To read the change stream from secondaries");
    assertThat(Cli.run("connector-config", "--secret-uri=mongodb://m:p4ss@host").refusal(2))
        .contains("needs a placeholder")
        .doesNotContain("p4ss");
  }
}
