package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The deployment files in the repository. */
public final class Shipped {
  private Shipped() {}

  public static JsonNode yaml(String path) throws IOException {
    return new YAMLMapper().readTree(Cli.ROOT.resolve(path).toFile());
  }

  public static JsonNode dashboard(String name) throws IOException {
    return Cli.JSON.readTree(Cli.ROOT.resolve("grafana/dashboards/" + name + ".json").toFile());
  }

  /** By title. */
  public static Map<String, JsonNode> grafanaRules() throws IOException {
    return rules("grafana/provisioning/alerting/rules.yaml", "title");
  }

  public static Map<String, JsonNode> rules(String path, String nameField) throws IOException {
    return yaml(path)
        .path("groups")
        .valueStream()
        .flatMap(group -> group.path("rules").valueStream())
        .collect(Collectors.toMap(rule -> rule.path(nameField).asText(), rule -> rule));
  }

  /** Copies a file with each given text, which must be there, replaced by the one after it. */
  public static Path adapted(String path, Path into, Object... replacements) throws IOException {
    String text = Files.readString(Cli.ROOT.resolve(path));
    for (int i = 0; i < replacements.length; i += 2) {
      assertThat(text).contains((String) replacements[i]);
      text = text.replace((String) replacements[i], String.valueOf(replacements[i + 1]));
    }
    return Files.writeString(into.resolve(Path.of(path).getFileName()), text);
  }

  /** It has none of our code and none of MongoDB's, as in Kafka's own image. */
  public static String classPathOfKafkaAlone() throws IOException {
    return Stream.of(Files.readString(Cli.ROOT.resolve("app/target/classpath")).split(":"))
        .filter(
            jar ->
                !Path.of(jar)
                    .getFileName()
                    .toString()
                    .matches(
                        "(shardwatch|mongo|bson|avro|hash4j|jackson-dataformat-smile|kafka-streams|kotlin|rocksdb|scala|kafka_).*"))
        .collect(Collectors.joining(":"));
  }
}
