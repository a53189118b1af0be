package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.commands.RunCommand;
import io.shardwatch.app.settings.KafkaOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.app.settings.Settings;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Topics;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SettingsTest {
  @TempDir Path directory;

  @Test
  void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("s.yaml"),
            "cluster: file\ninclude: [a, b.c]\nhot-ratio: 3\ncapacity: {shard0: 5}\n");
    Map<String, String> variables =
        Map.of("SHARDWATCH_CLUSTER", "variable", "SHARDWATCH_CONFIG", file.toString());

    assertThat(topicOf(Cli.run("connector-config", "--config", file)))
        .isEqualTo("shardwatch.file.changes");
    assertThat(topicOf(Cli.runWith(variables, "connector-config")))
        .isEqualTo("shardwatch.variable.changes");
    Cli flagged = Cli.runWith(variables, "connector-config", "--cluster=flag");
    assertThat(topicOf(flagged)).isEqualTo("shardwatch.flag.changes");
    assertThat(flagged.json().at("/0/config/pipeline").asText())
        .contains("\"ns.db\": \"a\"", "\"ns.coll\": \"c\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          hot_ratio: 3              | 'hot_ratio' in
          hot-ratio: twice          | 'hot-ratio' in
          hot-ratio: 0.5            | must be above 1
          key-window: 5             | write it like 30s
          shard-window: 15s         | multiple of 10s
          capacity: 1,500           | without separators
          read-capacity: 0          | read-capacity must be above 0
          min-write-bytes: 1 TON    | a size such as
          {port: 1, port: 2}        | Duplicate field
          just text                 | 'setting: value'
          cluster: a b              | letters, digits
          """)
  void aBadSettingIsNamed(String yaml, String message) throws IOException {
    Path mixed = Cli.ROOT.resolve("testdata/mixed");
    assertThat(
            Cli.run(
                    "replay",
                    mixed.resolve("events.jsonl.gz"),
                    "--routing",
                    mixed.resolve("routing.jsonl"),
                    "--config",
                    Files.writeString(directory.resolve("s.yaml"), yaml))
                .refusal(2))
        .contains(message);
  }

  @Test
  void eachMetricHasItsOwnFloorAndCapacities() {
    ShardLimits limits =
        limitsFrom(
            "--capacity=900",
            "--min-read-rate=20",
            "--read-capacity=a=3000",
            "--min-write-bytes=500kb",
            "--write-bytes-capacity=2.5MB,a=1000",
            "--min-busy-time=2",
            "--busy-time-capacity=8");

    assertThat(limitsFrom()).isEqualTo(ShardLimits.DEFAULT);
    assertThat(limits.lines())
        .isEqualTo(
            Map.of(
                Metric.WRITES, new ShardLimits.Lines(50, Map.of("*", 900.0)),
                Metric.READS, new ShardLimits.Lines(20, Map.of("a", 3000.0)),
                Metric.WRITE_BYTES,
                    new ShardLimits.Lines(512_000, Map.of("*", 2_621_440.0, "a", 1000.0)),
                Metric.BUSY_TIME, new ShardLimits.Lines(2, Map.of("*", 8.0))));
  }

  @ParameterizedTest
  @CsvSource({
    "sasl.jaas.config=s3cret, sasl.jaas.config needs --kafka",
    "log.retention.bytes=1, only num.stream.threads can be set",
    "num.stream.threads=0, must be a whole number"
  })
  void aKafkaOptionThatCannotApplyIsRefusedBeforeAnythingConnects(String option, String message) {
    assertThat(Cli.run("watch", "mongodb://127.0.0.1:1", "--kafka-option", option).refusal(2))
        .contains(message)
        .doesNotContain("s3cret");
  }

  @Test
  void theNumberOfThreadsAppliesWithoutOwnBrokers() {
    var options = new KafkaOptions();
    new CommandLine(options)
        .registerConverter(Duration.class, Durations::parse)
        .parseArgs("--kafka-option=num.stream.threads=2");

    assertThat(options.withoutOwnBrokers()).isEqualTo(Map.of("num.stream.threads", "2"));
  }

  @Test
  void anUnknownVariableIsAnError() {
    assertThat(Cli.runWith(Map.of("SHARDWATCH_PROT", "1"), "connector-config").refusal(2))
        .contains("SHARDWATCH_PROT is not a setting");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SHARDWATCH", "SHARDWATCH_KAFKA", "SHARDWATCH_PROD_EU_1"})
  void theVariablesOfAKubernetesServiceAreIgnored(String service) {
    Map<String, String> variables = new HashMap<>();
    Map.of(
            "_SERVICE_HOST", "10.0.0.11",
            "_SERVICE_PORT", "9464",
            "_SERVICE_PORT_HTTP_METRICS", "9464",
            "_SERVICE_PORT_FILE", "9465",
            "_PORT", "tcp://10.0.0.11:9464",
            "_PORT_9464_TCP", "tcp://10.0.0.11:9464",
            "_PORT_9464_TCP_PROTO", "tcp",
            "_PORT_9464_TCP_PORT", "9464",
            "_PORT_9464_TCP_ADDR", "10.0.0.11",
            "_PORT_53_UDP", "udp://[fd00::b]:53")
        .forEach((suffix, value) -> variables.put(service + suffix, value));
    assertThat(flagsOfRun(variables)).isEmpty();

    variables.put("SHARDWATCH_PORT", "9000");
    assertThat(flagsOfRun(variables)).containsExactly("--port=9000");
  }

  @ParameterizedTest
  @CsvSource({
    "SHARDWATCH_KAFKA_PORT, 9092",
    "SHARDWATCH_SERVICE, x",
    "SHARDWATCH_PORT_9464, 1",
    "SHARDWATCH_KAFAK, tcp://host:9092"
  })
  void aMistakeThatResemblesAServicesVariableIsAnError(String variable, String value) {
    assertThat(Cli.runWith(Map.of(variable, value), "connector-config").refusal(2))
        .contains(variable + " is not a setting");
  }

  @Test
  void theFlagsDefaultsAreTheModels() {
    var options = new RuleOptions();
    new CommandLine(options).registerConverter(Duration.class, Durations::parse).parseArgs();
    assertThat(options.settings(List.of())).isEqualTo(RuleSettings.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb://u:hunter2@x@h",
        "mongodb://u:hunter2/x@h",
        "mongodb://u:123/hunter2@h",
        "mongodb://u:hunter2%zz@h",
        "mongodb://u:hunter2@h:port",
        "u:hunter2@h",
        "mongodb://u:hunter2?x@h"
      })
  void aBadUriIsRefusedWithoutItsPassword(String uri) {
    assertThat(Cli.run("connector-config", uri).refusal(2))
        .contains("URI")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\ttoken: hunter2", "token: @hunter2", "token: !hunter2!x y"})
  void brokenYamlIsRefusedByItsLineWithoutQuotingIt(String line, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("broken.yaml"), "cluster: a\n\n" + line + "\n");

    assertThat(Cli.run("connector-config", "--config=" + file).refusal(2))
        .contains("broken.yaml is not valid YAML near line 3; indent with spaces and not tabs")
        .doesNotContain("hunter2");
  }

  @Test
  void noOutputHoldsThePassword() {
    String uri = "mongodb://u:hunter2@h";
    assertThat(Cli.run("wacth", uri).refusal(2)).doesNotContain("hunter2");
    assertThat(Cli.run("connector-config", uri).json().findValuesAsText("connection.uri"))
        .containsExactly("${env:MONGODB_URI}", "${env:MONGODB_URI}");
    assertThat(
            Cli.run("connector-config", "mongodb://h", "--only", "catalog")
                .json()
                .at("/config/connection.uri")
                .asText())
        .isEqualTo("mongodb://h");
  }

  @Test
  void theChangesConnectorReadsSecondariesOrSaysHowTo() {
    assertThat(Cli.run("connector-config", "mongodb://h").json().findValuesAsText("connection.uri"))
        .containsExactly(
            "mongodb://h/?readPreference=secondaryPreferred&maxStalenessSeconds=90", "mongodb://h");
    assertThat(Cli.run("connector-config").err()).contains("readPreference=secondaryPreferred");
  }

  private static List<String> flagsOfRun(Map<String, String> variables) {
    List<String> args = Settings.complete(List.of("run"), variables, SettingsTest::parserOfRun);
    return args.subList(1, args.size());
  }

  private static CommandLine parserOfRun() {
    return new CommandLine(CommandLine.Model.CommandSpec.create())
        .addSubcommand(new RunCommand())
        .registerConverter(Duration.class, Durations::parse)
        .registerConverter(NamespaceGlob.class, NamespaceGlob::parse)
        .registerConverter(Topics.class, Topics::new);
  }

  private static String topicOf(Cli result) {
    return result.json().at("/0/config/heartbeat.topic.name").asText();
  }

  private static ShardLimits limitsFrom(String... flags) {
    var options = new RuleOptions();
    new CommandLine(options).registerConverter(Duration.class, Durations::parse).parseArgs(flags);
    return options.settings(List.of()).shards();
  }
}
