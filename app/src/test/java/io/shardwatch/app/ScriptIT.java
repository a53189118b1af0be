package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.explain.Script;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The scripts that move, trade, pin and split ranges. */
@Order(1)
class ScriptIT extends ScriptPasting {
  @Test
  @Tag("full")
  void tradesKeepTheBytesEvenThroughAnInterruptionAndAnUndo() throws Exception {
    ScriptTarget orders = target("orders");
    cluster.shardInThousands(orders.namespace(), "k");
    orders.insert(3000, k -> new Document("k", k).append("padding", PADDING));
    orders.run("configureCollectionBalancing", "chunkSize: 1");
    List<PlacedRange> before = orders.placement();
    int setUp = orders.migrations().size();
    String script =
        orders.script(
            new Step.MoveRange(range(1000, 1400), "shard1", "shard0"),
            new Step.MoveRange(range(1600, 2000), "shard1", "shard2"),
            new Step.MoveRange(range(1400, 1600), "shard1", "shard1"),
            new Step.Trade(range(0, 100), bound(900), "shard0", "shard1"),
            new Step.Trade(range(2000, 2900), bound(2900), "shard2", "shard1"));

    interrupt(script, "Moved a piece");
    assertThat(paste(script)).contains("Moved a piece").doesNotContain("Warning");

    assertThat(shardOf(orders, range(1000, 1400))).isEqualTo("shard0");
    assertThat(shardOf(orders, range(1400, 1600))).isEqualTo("shard1");
    assertThat(shardOf(orders, range(1600, 2000))).isEqualTo("shard2");
    int migrations = orders.migrations().size();
    assertThat(paste(script)).doesNotContain("Moved");
    assertThat(orders.migrations()).hasSize(migrations);

    paste(undo(script));
    assertThat(orders.placement()).isEqualTo(before);
    Map<String, Integer> gained = new HashMap<>(Map.of("shard0", 0, "shard1", 0, "shard2", 0));
    for (BsonDocument migration : orders.migrations().stream().skip(setUp).toList()) {
      int documents = migration.getDocument("counts").getNumber("cloned").intValue();
      gained.merge(migration.getString("from").getValue(), -documents, Integer::sum);
      gained.merge(migration.getString("to").getValue(), documents, Integer::sum);
      assertThat(Collections.max(gained.values()) - Collections.min(gained.values()))
          .as("the gap in documents, which the balancer closes from three chunks on")
          .isLessThan(600);
    }
  }

  @Test
  @Tag("full")
  void aValueTooLargeToMoveEndsATradeButFailsAMove() throws Exception {
    ScriptTarget target = onShard0("heavy");
    target.insert(500, i -> new Document("k", 5).append("padding", PADDING));
    target.run("configureCollectionBalancing", "chunkSize: 1");
    String trade = target.script(new Step.Trade(range(5, 6), bound(6), "shard0", "shard1"));
    String move = target.script(new Step.MoveRange(range(5, 6), "shard0", "shard1"));

    assertThat(tryAs(DATABASE, trade + move))
        .containsSubsequence("ends early", "Done: ", "ChunkTooBig")
        .containsOnlyOnce("Done: ");
  }

  @Test
  void eachRefusalChangesNothing() throws Exception {
    ScriptTarget target = onShard0("refused");
    target.runHere("createIndexes", "indexes: [{key: {k: 1, n: 1}, name: 'one', unique: true}]");
    cluster.admin("{addShardToZone: 'shard0', zone: 'late'}");
    target.run("updateZoneKeyRange", "min: {k: 2500}, max: {k: 2600}, zone: 'late'");
    List<Object> before = target.state();
    Plan.Start now = target.start();
    var move = new Step.MoveRange(range(0, 10), "shard0", "shard1");
    var blocked = KeyPattern.parse("{k: 1, other: 1}");
    var allowed = KeyPattern.parse("{k: 1, n: 'hashed'}");
    var everything = List.of(new PlacedRange(range(MIN, MAX), "shard0"));
    Map<String, String> scripts =
        Map.of(
            "is not the collection",
            target.script(new Plan.Start(UUID.randomUUID(), now.key(), ""), List.of(), move),
            "has changed since",
            target.script(new Plan.Start(now.uuid(), KeyPattern.ID, ""), List.of(), move),
            "is for MongoDB 5.0",
            target.script(new Plan.Start(now.uuid(), now.key(), "5.0.9"), List.of(), move),
            "shard9 does not exist",
            target.script(move, new Step.MoveRange(range(10, 20), "shard0", "shard9")),
            "The zone late keeps",
            target.script(move, new Step.MoveRange(range(2000, 2501), "shard0", "shard2")),
            "The zone late overlaps",
            target.script(move, new Step.Pin(range(2000, 2501), "shard0")),
            "The zone late is not in the plan",
            target.script(new Step.Reshard(allowed, List.of(), everything)),
            "The unique index one",
            target.script(new Step.CreateIndex(blocked), new Step.Refine(blocked)),
            "set confirmOneWay to true",
            target.script(
                now,
                List.of(Risk.WRITES_MAY_FAIL),
                new Step.CreateIndex(allowed),
                new Step.Refine(allowed)));

    assertThat(tryAs(DATABASE, String.join("", scripts.values())))
        .contains(scripts.keySet())
        .doesNotContain("Done");
    assertThat(tryAs("monitor", target.script(move))).contains("needs the role clusterManager");
    assertThat(tryAs(DATABASE + "-manager", target.script(move)))
        .contains("needs the role readWrite on " + DATABASE);
    assertThat(Mongosh.tryPaste(cluster.uriOf("shard0", null, null), target.script(move), home))
        .contains("Connect to mongos");
    assertThat(target.state()).isEqualTo(before);
  }

  @Test
  void aUserWhoMayNotChangeZonesIsStoppedBeforeAnyChange() throws Exception {
    cluster.admin(
        """
        {createRole: 'mover', roles: ['readWriteAnyDatabase', {role: 'read', db: 'config'}],
         privileges: [{resource: {db: '', collection: ''}, actions: ['enableSharding', 'splitChunk', 'moveChunk']}]}
        """);
    cluster.createUser("mongos", "mover", "'mover'");
    ScriptTarget target = onShard0("unzoned");
    cluster.admin("{addShardToZone: 'shard0', zone: 'shardwatch-earlier'}");
    target.run("updateZoneKeyRange", "min: {k: 50}, max: {k: 60}, zone: 'shardwatch-earlier'");
    List<Object> before = target.state();
    var index = new Step.CreateIndex(KeyPattern.parse("{k: 1, n: 1}"));
    String scripts =
        target.script(index, new Step.Pin(range(0, 10), "shard1"))
            + target.script(index, new Step.MoveRange(range(50, 55), "shard0", "shard1"));

    String output = tryAs("mover", scripts);
    assertThat(output.lines())
        .as(output)
        .filteredOn(line -> line.contains("may not change zones"))
        .hasSize(2)
        .allMatch(line -> line.contains("clusterManager (on Atlas, atlasAdmin)"));
    assertThat(target.state()).isEqualTo(before);
  }

  @Test
  @Tag("full")
  void theFeatureCompatibilityVersionCountsForWhoeverMayReadIt() throws Exception {
    cluster.admin(
        """
        {createRole: 'fcv', roles: ['readAnyDatabase', 'clusterMonitor'],
         privileges: [{resource: {db: 'admin', collection: 'system.version'}, actions: ['find']}]}
        """);
    cluster.createUser("mongos", "fcv", "'fcv'");
    String actual = RealCluster.VERSION.substring(0, RealCluster.VERSION.lastIndexOf('.'));
    ScriptTarget target = target("heldBack").insert(1, i -> new Document());
    String script =
        target.script(
            new Plan.Start(null, null, "5.0"),
            List.of(),
            new Step.MoveCollection("shard0", "shard1"));

    assertThat(snapshotAs("fcv").membership().featureVersion()).isEqualTo(actual);
    assertThat(snapshotAs("monitor").membership().featureVersion()).isNull();
    if (RealCluster.isAtLeast(8)) {
      assertThat(tryAs("root", script)).contains("is for MongoDB 5.0, not " + actual);
      assertThat(tryAs(DATABASE, script)).contains("needs MongoDB 8.0");
    }
  }

  @Test
  void forbiddenMigrationsAreReadAndStopTheScriptBeforeAnyChange() throws Exception {
    ScriptTarget target = onShard0("frozen").run("setAllowMigrations", "allowMigrations: false");
    List<Object> before = target.state();
    var key = KeyPattern.parse("{k: 1, n: 1}");
    String script =
        target.script(
            new Step.CreateIndex(key),
            new Step.Refine(key),
            new Step.MoveRange(range(0, 10), "shard0", "shard1"));

    assertThat(snapshotAs("monitor").layouts())
        .filteredOn(layout -> layout.namespace().equals(target.namespace()))
        .extracting(layout -> layout.storage().balancing())
        .containsExactly(Balancing.MIGRATIONS_FORBIDDEN);
    assertThat(tryAs(DATABASE, script)).contains("Migrations of script.frozen are forbidden");
    assertThat(target.state()).isEqualTo(before);

    target.run("setAllowMigrations", "allowMigrations: true");
    paste(script);
    assertThat(shardOf(target, range(0, 10))).isEqualTo("shard1");
  }

  @Test
  @Tag("full")
  void aSplitClearsTheJumboFlag() throws Exception {
    ScriptTarget target = target("jumbo").run("shardCollection", "key: {k: 'hashed'}");
    target.insert(300, k -> new Document("k", k));
    BsonDocument chunk = target.chunks().get(0);
    target.config("chunks").updateOne(Filters.eq(chunk.get("_id")), Updates.set("jumbo", true));
    int chunks = target.chunks().size();
    var flagged = new KeyRange(bound(MIN), KeyValue.ofBound(chunk.getDocument("max")));

    paste(target.script(new Step.Split(flagged)).repeat(2));

    assertThat(target.chunks())
        .hasSize(chunks + 1)
        .noneMatch(c -> c.containsKey("jumbo") && c.getBoolean("jumbo").getValue());
  }

  @Test
  @Tag("full")
  void aPinCutsIntoAnOlderOneAndGoesWithTheUndo() throws Exception {
    ScriptTarget target = onShard0("pinned").insert(3000, k -> new Document("k", k));
    cluster.admin("{addShardToZone: 'shard0', zone: 'shardwatch-shard0'}");
    target.run("updateZoneKeyRange", "min: {k: 1000}, max: {k: 1900}, zone: 'shardwatch-shard0'");
    List<PlacedRange> before = target.placement();
    KeyRange hot = range(1200, 1300);
    String script =
        target.script(new Step.MoveRange(hot, "shard0", "shard2"), new Step.Pin(hot, "shard2"));
    var below = new ZoneRange("shardwatch-shard0", range(1000, 1200));
    var above = new ZoneRange("shardwatch-shard0", range(1300, 1900));

    paste(script.repeat(2));
    assertThat(target.zones())
        .containsExactly(below, new ZoneRange("shardwatch-shard2", hot), above);
    assertThat(target.shardsIn("shardwatch-shard2")).containsExactly("shard2");
    assertThat(shardOf(target, hot)).isEqualTo("shard2");

    String undone = paste(undo(script));
    if (!RealCluster.ORPHAN_DELAY.isZero()) {
      assertThat(undone).contains("Waiting for a shard to delete");
    }
    assertThat(target.zones()).containsExactly(below, above);
    assertThat(target.shardsIn("shardwatch-shard2")).isEmpty();
    assertThat(target.placement()).isEqualTo(before);
  }

  @Test
  void aDryRunMeasuresAndChangesNothingAndAFullDiskStopsTheRealOne() throws Exception {
    ScriptTarget target =
        onShard0("rehearsed").insert(400, k -> new Document("k", k).append("padding", PADDING));
    List<Object> before = target.state();
    var key = KeyPattern.parse("{k: 1, _id: 'hashed'}");
    var half = new Step.MoveRange(range(0, 200), "shard0", "shard1");
    String moves = target.script(half, new Step.Pin(half.range(), "shard1"));
    String refines = target.script(new Step.CreateIndex(key), new Step.Refine(key), half);
    String full =
        moves.replace("Number(stats.fsTotalSize) - Number(stats.fsUsedSize)", "900 * 1024");

    String output = tryAs(DATABASE, Script.asDryRun(moves) + Script.asDryRun(refines) + full);

    assertThat(output)
        .containsSubsequence(
            "shard1 needs",
            "free.",
            "Step 2 of 2. Would run { addShardToZone",
            "Step 1 of 2. Would move 1 MB (measured) from shard0 to shard1",
            "Would run { moveRange",
            "The dry run has ended",
            "Step 1 of 3. Would run { createIndexes",
            "Step 2 of 3. Would run { refineCollectionShardKey",
            "Step 3 of 3. Would move 1 MB (by a sample)",
            "The dry run has ended",
            "Stopped. shard1 needs",
            "has 900 KB free",
            "This run has changed nothing")
        .doesNotContain("Done");
    assertThat(target.state()).isEqualTo(before);
  }
}
