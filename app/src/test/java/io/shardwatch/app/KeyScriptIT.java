package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.Filters;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.explain.Script;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.bson.Document;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scripts that set a key or copy a collection. */
@Order(2)
@Tag("full")
class KeyScriptIT extends ScriptPasting {
  @Test
  void refinesUnderADefaultCollationAndMovesHalfOfATenant() throws Exception {
    ScriptTarget tenants = target("tenants");
    tenants
        .runHere("create", "collation: {locale: 'fr'}")
        .run("shardCollection", "key: {k: 1}, collation: {locale: 'simple'}")
        .runHere(
            "createIndexes",
            "indexes: [{key: {k: 1, n: 'hashed'}, name: 'shardwatch_k_1_n_hashed'}]")
        .insert(600, n -> new Document("k", 5).append("n", n).append("padding", PADDING))
        .run("configureCollectionBalancing", "chunkSize: 2");
    cluster.admin("{addShardToZone: 'shard0', zone: 'home'}");
    tenants.run("updateZoneKeyRange", "min: {k: 6}, max: {k: 7}, zone: 'home'");
    var key = KeyPattern.parse("{k: 1, n: 'hashed'}");
    KeyRange half = range("5, {$numberLong: '1'}", 6);
    String script =
        tenants.script(
            tenants.start(),
            List.of(Risk.DEFAULT_COLLATION),
            new Step.CreateIndex(key),
            new Step.Refine(key),
            new Step.MoveRange(half, "shard0", "shard1"));

    paste(script.replace("confirmOneWay = false", "confirmOneWay = true").repeat(2));

    assertThat(tenants.start().key()).isEqualTo(key);
    assertThat(tenants.indexNames()).hasSize(4);
    assertThat(tenants.placement()).hasSize(3).contains(new PlacedRange(half, "shard1"));
  }

  @Test
  void reshardsOnceUnderZonesThoughInterrupted() throws Exception {
    ScriptTarget events = target("events");
    events
        .runHere("create", "collation: {locale: 'fr'}")
        .run("shardCollection", "key: {k: 1, at: 1}, collation: {locale: 'simple'}")
        .insert(300, i -> new Document("k", i % 2).append("at", i));
    cluster.admin("{addShardToZone: 'shard0', zone: 'eu'}");
    cluster.admin("{addShardToZone: 'shard1', zone: 'eu'}");
    events.run(
        "updateZoneKeyRange",
        "min: {k: 0, at: %s}, max: {k: 1, at: %s}, zone: 'eu'".formatted(MIN, MIN));
    var key = KeyPattern.parse("{k: 1, _id: 'hashed'}");
    var zones = List.of(new ZoneRange("eu", range(0, 1)));
    var placement =
        List.of(
            new PlacedRange(range(MIN, "0, {$numberLong: '0'}"), "shard1"),
            new PlacedRange(range("0, {$numberLong: '0'}", 1), "shard0"),
            new PlacedRange(range(1, MAX + ',' + MAX), "shard2"));
    String script = events.script(new Step.Reshard(key, zones, placement));
    ScriptTarget other = onShard0("bystander");
    String otherScript = other.script(new Step.MoveRange(range(0, 10), "shard0", "shard1"));

    // Held, so that it is still running when the second paste gets to it.
    cluster.hold("config", BEFORE_CLONING, true);
    try {
      try (Program shell = Mongosh.startPaste(uri(DATABASE), loading(script), home)) {
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(
                () ->
                    assertThat(
                            events
                                .config("reshardingOperations")
                                .countDocuments(Filters.eq("ns", events.namespace())))
                        .as(shell.output())
                        .isPositive());
      }
      try (Program shell = Mongosh.startPaste(uri(DATABASE), loading(otherScript + script), home)) {
        awaitOutput(shell, "Waiting for the copy");
        cluster.hold("config", BEFORE_CLONING, false);
        assertThat(shell.exitStatus()).isZero();
        assertThat(shell.output())
            .contains("events is being resharded", "Done: " + events.namespace())
            .doesNotContain("Resharding.");
      }
    } finally {
      cluster.hold("config", BEFORE_CLONING, false);
    }

    assertThat(events.start().key()).isEqualTo(key);
    assertThat(events.placement()).isEqualTo(placement);
    assertThat(events.zones()).isEqualTo(zones);
    assertThat(events.migrations()).as("a second copy of any range").isEmpty();
    assertThat(events.shardsIn("shardwatch-shard1")).isEmpty();
  }

  @Test
  void aReshardWithoutZonesDropsOldPins() throws Exception {
    ScriptTarget clicks = onShard0("clicks");
    clicks.insert(300, k -> new Document("k", k));
    cluster.admin("{addShardToZone: 'shard0', zone: 'shardwatch-old'}");
    clicks.run("updateZoneKeyRange", "min: {k: 0}, max: {k: 9}, zone: 'shardwatch-old'");
    // Nearly thirds, as a sample gives them.
    String low = "{$numberLong: '-2500000000000000000'}";
    String high = "{$numberLong: '3300000000000000000'}";
    var placement =
        List.of(
            new PlacedRange(range(MIN, low), "shard2"),
            new PlacedRange(range(low, high), "shard1"),
            new PlacedRange(range(high, MAX), "shard0"));
    var unknownVersion = new Plan.Start(clicks.start().uuid(), clicks.start().key(), "");

    paste(
        clicks
            .script(
                unknownVersion,
                List.of(),
                new Step.Reshard(KeyPattern.HASHED_ID, List.of(), placement))
            .repeat(2));

    if (RealCluster.VERSION.startsWith("8.3")) {
      assertThat(clicks.placement())
          .extracting(PlacedRange::shard)
          .containsExactlyInAnyOrderElementsOf(RealCluster.SHARDS);
    } else {
      assertThat(clicks.placement()).isEqualTo(placement);
    }
    assertThat(clicks.zones()).isEmpty();
    assertThat(clicks.migrations()).isEmpty();
  }

  @Test
  void aReshardReachesAnUnevenPlacementOfHashes() throws Exception {
    ScriptTarget views = onShard0("views").insert(300, k -> new Document("k", k));
    var placement =
        List.of(
            new PlacedRange(range(MIN, "{$numberLong: '7'}"), "shard2"),
            new PlacedRange(range("{$numberLong: '7'}", MAX), "shard1"));

    paste(views.script(new Step.Reshard(KeyPattern.HASHED_ID, List.of(), placement)));

    assertThat(views.placement()).isEqualTo(placement);
    if (!RealCluster.VERSION.startsWith("8.3")) {
      assertThat(views.migrations()).isEmpty();
    }
  }

  @Test
  void shardsAClusteredCollectionFromAFile() throws Exception {
    ScriptTarget users = target("users");
    users
        .runHere("create", "clusteredIndex: {key: {_id: 1}, unique: true}")
        .runHere("createIndexes", "indexes: [{key: {email: 1}, name: 'email', unique: true}]")
        .insert(300, i -> new Document("email", "user" + i));
    var key = KeyPattern.parse("{email: 'hashed'}");
    KeyRange low = range(MIN, "{$numberLong: '-3074457345618258603'}");
    KeyRange high = new KeyRange(low.max(), bound(MAX));
    String script =
        users.script(
            new Step.CreateIndex(key),
            new Step.ShardCollection(key),
            new Step.MoveRange(low, "shard0", "shard0"),
            new Step.MoveRange(high, "shard0", "shard2"));
    String file = Files.writeString(home.resolve("plan.js"), script).toString();

    assertThat(Program.run(Mongosh.command(uri(DATABASE), home, "--file", file)))
        .endsWith("Done: " + users.namespace() + '\n');
    assertThat(Program.run(Mongosh.command(uri(DATABASE), home, "--eval", script)))
        .endsWith("Done: " + users.namespace() + '\n');
    assertThat(users.placement())
        .containsExactly(new PlacedRange(low, "shard0"), new PlacedRange(high, "shard2"));
  }

  @ParameterizedTest
  @CsvSource({"split,one-of 500", "hashes,between 1 999999"})
  void aScenariosPreSplitIsInPlaceBeforeAnyDocument(String name, String tenants) throws Exception {
    ScriptTarget empty = target(name).runHere("create", "capped: false");
    Path scenario =
        Files.writeString(
            home.resolve("scenario.yaml"),
            """
            shards: 3
            duration: 30d
            collections:
              - name: %s
                writes: [{rate: 1, fields: {t: %s}}, {rate: 1, fields: {t: between 1 999999}}]
                reads: [{rate: 1, fields: {t: between 1 999}}]
            """
                .formatted(empty.namespace(), tenants));
    JsonNode review =
        Cli.run("review", empty.namespace(), "--scenario", scenario, "--format=json").json();

    paste(
        review
            .at("/migration/commands")
            .asText()
            .replace("confirmOneWay = false", "confirmOneWay = true"));

    assertThat(empty.start().key())
        .isEqualTo(KeyPattern.parse(review.path("recommended").toString()));
    var random = new Random(1);
    empty.insert(
        1800,
        i ->
            new Document(
                "t", i % 2 == 0 && name.equals("split") ? 500 : random.nextInt(1, 1_000_000)));
    assertThat(RealCluster.SHARDS)
        .map(
            shard ->
                cluster.client(shard).getDatabase(DATABASE).getCollection(name).countDocuments())
        .allSatisfy(count -> assertThat(count).isBetween(520L, 680L));
  }

  @Test
  void namesStayTextAndIntegerLikeFieldsStayInOrder() throws Exception {
    ScriptTarget target = target("o'r\"d\\e`{x}`\n*/ers");
    target
        .run("shardCollection", "key: {'b\"': 1}")
        .insert(30, i -> new Document("b\"", new Document("z", i).append("7", 1)).append("1", i))
        .run("split", "middle: {'b\"': {z: 10, '7': 1}}")
        .run("split", "middle: {'b\"': {z: 15.0, '7': {$date: 5}}}");
    var key = KeyPattern.parse("{'b\"': 1, '1': 1}");
    KeyRange range = range("{z: 5, '7': 1}, 5", "{z: 20, '7': '\");quit()//'}, 20");

    String script =
        target.script(
            new Step.CreateIndex(key),
            new Step.Refine(key),
            new Step.MoveRange(range, "shard0", "shard1"));
    Mongosh.paste(uri(DATABASE), Script.asDryRun(script) + script + loading(script), home);

    assertThat(target.start().key()).isEqualTo(key);
    assertThat(target.placement()).hasSize(3).contains(new PlacedRange(range, "shard1"));
  }

  @Test
  void movesACollectionAndBack() throws Exception {
    assumeTrue(RealCluster.isAtLeast(8));
    ScriptTarget target = target("whole").insert(300, i -> new Document());
    String script = target.script(new Step.MoveCollection("shard0", "shard1"));

    assertThat(paste(script.repeat(2))).containsOnlyOnce("Moving to");
    assertThat(target.placement()).extracting(PlacedRange::shard).containsExactly("shard1");
    paste(undo(script));
    assertThat(target.placement()).extracting(PlacedRange::shard).containsExactly("shard0");
  }
}
