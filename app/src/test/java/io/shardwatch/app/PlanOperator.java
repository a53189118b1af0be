package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.Filters;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Rehearses and pastes the plans of one database, as a person would. */
record PlanOperator(RealCluster cluster, String database, Path directory) {
  private static final String CONFIRM = "const confirmOneWay = false;";

  void rehearse(Launched watch, Set<String> namespaces) throws Exception {
    Supplier<List<?>> state =
        () ->
            namespaces.stream()
                .map(namespace -> new ScriptTarget(cluster, namespace))
                .map(target -> List.of(target.start(), target.zones(), target.indexNames()))
                .toList();
    List<?> before = state.get();
    var scripts = new StringBuilder();
    for (String namespace : namespaces) {
      scripts.append(Cli.run("plan", namespace, "--dry-run", "--monitor=" + watch.url()).out());
    }
    try (Program shell =
        Mongosh.startFile(
            cluster.uriOf("mongos", "root", RealCluster.PASSWORD), scripts.toString(), directory)) {
      assertThat(shell.exitStatus()).as(shell.output()).isZero();
      assertThat(shell.output().lines())
          .filteredOn(line -> line.contains("The dry run has ended"))
          .hasSameSizeAs(namespaces);
    }
    assertThat(state.get()).isEqualTo(before);
  }

  /** A script that only moves ranges is killed after its first piece, and pasted again. */
  void paste(JsonNode alert, String script) throws Exception {
    String uri = cluster.uriOf("mongos", "root", RealCluster.PASSWORD);
    assertThat(script).isEqualTo(alert.path("commands").asText());
    System.out.println(alert.path("remedy").asText());
    if (alert.at("/plan/cure").asText().equals("move_ranges")) {
      try (Program shell = Mongosh.startPaste(uri, script, directory)) {
        await()
            .atMost(Duration.ofMinutes(2))
            .until(() -> shell.output().contains("Moved a piece from shard"));
        assertThat(shell.output()).doesNotContain("Done: " + database);
      }
    }
    // Without sampled updates, only a key that gains no field but _id is known to work.
    boolean knownToWork = alert.at("/plan/cure").asText().equals("reshard");
    if (!alert.at("/plan/cure").asText().equals("move_ranges")) {
      assertThat(script.contains(CONFIRM))
          .as(alert.at("/plan/risks").toString())
          .isNotEqualTo(knownToWork);
    }
    assertThat(
            Mongosh.paste(uri, script.replace(CONFIRM, "const confirmOneWay = true;"), directory))
        .contains("Done: " + database);
  }

  void awaitTheBalancer(String namespace) {
    assertThat(
            cluster
                .collection("config.collections")
                .find(Filters.eq(namespace))
                .first()
                .getBoolean("noBalance", false))
        .isFalse();
    await(namespace)
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                cluster
                    .admin("{balancerCollectionStatus: '%s'}", namespace)
                    .getBoolean("balancerCompliant")
                    .getValue());
  }
}
