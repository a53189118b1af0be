package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.mongo.Preflight;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.bson.BsonArray;
import org.bson.BsonValue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Pastes the scripts of hand-made plans into mongosh, on a real cluster with the balancer on. */
abstract class ScriptPasting {
  static final String DATABASE = "script";
  static final String BEFORE_CLONING = "reshardingPauseCoordinatorBeforeCloning";
  static final String MID_MIGRATION = "moveChunkHangAtStep3";
  static final String MID_INDEX_BUILD = "hangAfterStartingIndexBuildUnlocked";
  static final String MIN = "{$minKey: 1}";
  static final String MAX = "{$maxKey: 1}";

  /** About 200 such documents fill a chunk of 1 MiB. */
  static final byte[] PADDING = new byte[5200];

  static RealCluster cluster;
  @TempDir Path home;

  @BeforeAll
  static void startBalancer() throws Exception {
    if (cluster == null) {
      cluster = RealCluster.get();
      cluster.admin("{enableSharding: '%s', primaryShard: 'shard0'}", DATABASE);
      cluster.createUser(
          "mongos", DATABASE, "'clusterManager', {role: 'readWrite', db: '" + DATABASE + "'}");
      cluster.createUser("mongos", DATABASE + "-manager", "'clusterManager'");
    }
    cluster.admin("{balancerStart: 1}");
  }

  @AfterAll
  static void stopBalancer() {
    cluster.admin("{balancerStop: 1}");
  }

  /**
   * The prompt parses all that it has at each line, so a typed script takes seconds longer than a
   * loaded one.
   */
  String loading(String scripts) throws IOException {
    var lines = new StringBuilder();
    for (String script : Pattern.compile("(?m)^(?=\\(function )").splitAsStream(scripts).toList()) {
      lines
          .append("load(")
          .append(
              ShellSyntax.quote(
                  Files.writeString(Files.createTempFile(home, "plan", ".js"), script).toString()))
          .append(");\n");
    }
    return lines.toString();
  }

  String tryAs(String user, String scripts) throws IOException {
    return Mongosh.tryPaste(uri(user), loading(scripts), home);
  }

  String paste(String script) throws IOException {
    String output = Mongosh.paste(uri(DATABASE), loading(script), home);
    assertThat(output).contains("Done: ");
    return output;
  }

  void interrupt(String script, String after) throws IOException {
    try (Program shell = Mongosh.startPaste(uri(DATABASE), script, home)) {
      awaitOutput(shell, after);
    }
  }

  static void awaitOutput(Program shell, String text) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(shell.output()).contains(text));
  }

  static String undo(String script) {
    return script.replace("const undo = false;", "const undo = true;");
  }

  static String uri(String user) {
    return cluster.uriOf("mongos", user, RealCluster.PASSWORD);
  }

  static Snapshot snapshotAs(String user) {
    return Preflight.check(MongoUri.parse(uri(user)), Scope.ALL, false).snapshot();
  }

  static ScriptTarget target(String name) {
    return new ScriptTarget(cluster, DATABASE + '.' + name);
  }

  static ScriptTarget onShard0(String name) {
    return target(name).run("shardCollection", "key: {k: 1}");
  }

  static String shardOf(ScriptTarget target, KeyRange range) {
    return target.placement().stream()
        .filter(placed -> placed.range().contains(range.min()))
        .filter(placed -> placed.range().max().compareTo(range.max()) >= 0)
        .map(PlacedRange::shard)
        .findAny()
        .orElse("several shards");
  }

  static KeyRange range(Object min, Object max) {
    return new KeyRange(bound(min), bound(max));
  }

  /** From the fields' values in Extended JSON, with commas between them. */
  static KeyValue bound(Object values) {
    return KeyValue.of(BsonArray.parse("[" + values + "]").toArray(BsonValue[]::new));
  }
}
