package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import io.shardwatch.model.mongo.event.ResumeTokens;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonTimestamp;
import org.bson.Document;

/** One real cluster with three shards and authentication, shared by all tests of a run. */
public final class RealCluster {
  public static final List<String> SHARDS = List.of("shard0", "shard1", "shard2");
  public static final String PASSWORD = "s3cret-Passw0rd";

  /** Another is chosen with, for example, {@code -Dmongodb=6.0.16} or {@code -Dmongodb=7.0.34}. */
  public static final String VERSION = System.getProperty("mongodb", "8.0.23");

  /** How long a range cannot return to a shard that it left. MongoDB's default is 900 s. */
  public static final Duration ORPHAN_DELAY =
      Duration.ofSeconds(Long.getLong("orphanCleanupDelaySecs", 0));

  /** The servers' own key also signs the tests in, on any mongod. */
  private static final String KEY = "shardwatchTestKey";

  private static final int OPLOG_MEGABYTES = 200;
  private static final FutureTask<RealCluster> SHARED = new FutureTask<>(RealCluster::new);

  private final MongoHost host = MongoHost.find();
  private final String keyFile = host.privateFile("key", KEY);
  private final Path certificate = Cli.ROOT.resolve("app/target/test-certificate.pem");
  private final Map<String, Integer> ports = new LinkedHashMap<>();
  private final Map<String, MongoClient> clients = new HashMap<>();
  private final Map<String, Callable<Void>> starters = new HashMap<>();

  private RealCluster() throws Exception {
    startMember("config", "config", OPLOG_MEGABYTES, configServerOptions());
    for (String shard : SHARDS) {
      startMember(shard, shard, OPLOG_MEGABYTES, shardOptions());
    }
    for (String set : List.copyOf(ports.keySet())) {
      initiate(set);
    }
    patiently(() -> createUser("config", "root", "'root'"));
    String pem = host.privateFile("tls.pem", SelfSigned.forLocalhost(certificate));
    start(
        "mongos",
        "mongos",
        List.of(
            "--tlsMode",
            "allowTLS",
            "--tlsCertificateKeyFile",
            pem,
            "--tlsCAFile",
            pem,
            "--tlsAllowConnectionsWithoutCertificates",
            "--keyFile",
            keyFile,
            "--configdb",
            configServer()));
    SHARDS.forEach(this::addShard);
    admin("{balancerStop: 1}");
    createUser("mongos", "monitor", "'readAnyDatabase', 'clusterMonitor'");
  }

  /** These let a reshard end in seconds. */
  private static String[] configServerOptions() {
    List<String> options = new ArrayList<>(List.of("--configsvr"));
    options.add("--setParameter=reshardingMinimumOperationDurationMillis=3000");
    options.add("--setParameter=remainingReshardingOperationTimeThresholdMillis=60000");
    if (isAtLeast(7)) {
      options.add("--setParameter=reshardingDelayBeforeRemainingOperationTimeQueryMillis=0");
    }
    return options.toArray(String[]::new);
  }

  private static String[] shardOptions() {
    List<String> options = new ArrayList<>(List.of("--shardsvr"));
    options.add("--setParameter=orphanCleanupDelaySecs=" + ORPHAN_DELAY.toSeconds());
    if (isAtLeast(7)) {
      options.add("--setParameter=queryAnalysisWriterIntervalSecs=1");
    }
    return options.toArray(String[]::new);
  }

  public static boolean isAtLeast(int majorVersion) {
    return Integer.parseInt(VERSION.substring(0, VERSION.indexOf('.'))) >= majorVersion;
  }

  public static RealCluster get() throws Exception {
    SHARED.run();
    return SHARED.get();
  }

  /** For a user who holds only the documented roles. */
  public String uri() {
    return uriOf("mongos", "monitor", PASSWORD);
  }

  public String uriOf(String server, String user, String password) {
    return "mongodb://"
        + (user == null ? "" : user + ':' + password + '@')
        + host.addressOf(ports.get(server))
        + (server.equals("mongos") ? "" : "/?directConnection=true");
  }

  /** Self-signed, for mongos, which takes connections with and without TLS. */
  public Path certificate() {
    return certificate;
  }

  public MongoClient client() {
    return client("mongos");
  }

  public MongoCollection<Document> collection(String namespace) {
    var name = new MongoNamespace(namespace);
    return client().getDatabase(name.getDatabaseName()).getCollection(name.getCollectionName());
  }

  public BsonDocument admin(String command, Object... args) {
    return adminOn("mongos", command.formatted(args));
  }

  public void createUser(String server, String name, String roles) {
    adminOn(
        server,
        "{createUser: '%s', pwd: '%s', roles: [%s], writeConcern: {w: 'majority'}}"
            .formatted(name, PASSWORD, roles));
  }

  /** Shards on an integer field, with {@code 1000 * i} and up on shard i. */
  public void shardInThousands(String namespace, String field) {
    admin("{shardCollection: '%s', key: {%s: 1}}", namespace, field);
    for (int i = 1; i < SHARDS.size(); i++) {
      admin("{split: '%s', middle: {%s: %d}}", namespace, field, 1000 * i);
    }
    for (int i = 0; i < SHARDS.size(); i++) {
      admin(
          "{moveChunk: '%s', find: {%s: %d}, to: '%s', _waitForDelete: true}",
          namespace, field, 1000 * i, SHARDS.get(i));
    }
  }

  public BsonTimestamp now() {
    return admin("{hello: 1}").getDocument("$clusterTime").getTimestamp("clusterTime");
  }

  /** A database's writes by collection and shard, from each shard's own change stream. */
  public JsonNode writesSince(BsonTimestamp from, String database) {
    return writesSince(from, database, Map.of());
  }

  /**
   * @param moreShards the member to ask, by shard
   */
  public JsonNode writesSince(BsonTimestamp from, String database, Map<String, String> moreShards) {
    ObjectNode writes = Cli.JSON.createObjectNode();
    long until = Instant.now().getEpochSecond();
    var onlyWrites =
        List.of(
            BsonDocument.parse(
                "{$match: {operationType: {$in: ['insert', 'update', 'replace', 'delete']}}}"),
            BsonDocument.parse("{$project: {ns: 1, operationType: 1}}"));
    for (String shard : Stream.concat(SHARDS.stream(), moreShards.keySet().stream()).toList()) {
      try (var stream =
          client(moreShards.getOrDefault(shard, shard))
              .getDatabase(database)
              .watch(onlyWrites)
              .startAtOperationTime(from)
              .maxAwaitTime(200, TimeUnit.MILLISECONDS)
              .cursor()) {
        var event = stream.tryNext();
        while (event != null
            || ResumeTokens.timeIn(stream.getResumeToken().toJson()).orElseThrow().seconds()
                <= until) {
          if (event != null) {
            ObjectNode byShard = writes.withObjectProperty(event.getNamespace().getFullName());
            byShard.put(shard, byShard.path(shard).asInt() + 1);
          }
          event = stream.tryNext();
        }
      }
    }
    return writes;
  }

  /** Starts one more server, outside the cluster: a replica set of that name, or a standalone. */
  public void startOutsider(String name, boolean replicaSet) throws Exception {
    if (replicaSet) {
      startMember(name, name, OPLOG_MEGABYTES);
      initiate(name);
      createUser(name, "monitor", "'readAnyDatabase', 'clusterMonitor'");
    } else {
      start(
          name,
          "mongod",
          List.of(
              "--keyFile",
              keyFile,
              "--dbpath",
              host.directory(name),
              "--wiredTigerCacheSizeGB",
              "0.25"));
      patiently(() -> adminOn(name, "{ping: 1}"));
    }
  }

  /** Starts one more mongos. */
  public void startRouter(String name, String option) throws Exception {
    start(name, "mongos", List.of("--keyFile", keyFile, option, "--configdb", configServer()));
  }

  private String configServer() {
    return "config/127.0.0.1:" + ports.get("config");
  }

  /** Holds a mongod's operations at one of its fail points, or lets them go on. */
  public void hold(String server, String failPoint, boolean held) {
    adminOn(
        server,
        "{configureFailPoint: '%s', mode: '%s'}".formatted(failPoint, held ? "alwaysOn" : "off"));
  }

  /** All that a server has used since it started. */
  public long processorMicros(String server) {
    BsonDocument used = adminOn(server, "{serverStatus: 1}").getDocument("extra_info");
    return used.getNumber("user_time_us").longValue()
        + used.getNumber("system_time_us").longValue();
  }

  public void kill(String server) throws Exception {
    host.kill(ports.get(server));
  }

  /** Stops a server where it is, with its connections open, until the result is closed. */
  public AutoCloseable freeze(String server) throws Exception {
    host.signal(ports.get(server), "STOP");
    return () -> host.signal(ports.get(server), "CONT");
  }

  public void restart(String server) throws Exception {
    starters.get(server).call();
    patiently(() -> adminOn(server, "{ping: 1}"));
  }

  public synchronized MongoClient client(String server) {
    return clients.computeIfAbsent(
        server,
        name ->
            MongoClients.create(
                name.equals("mongos")
                    ? uriOf(name, "root", PASSWORD)
                    : uriOf(name, "__system", KEY) + "&authSource=local"));
  }

  /** Gives one of the three shards a second member, which can serve reads when this returns. */
  public void addSecondary(String shard) throws Exception {
    String name = secondaryOf(shard);
    startMember(name, shard, OPLOG_MEGABYTES, shardOptions());
    BsonDocument config = adminOn(shard, "{replSetGetConfig: 1}").getDocument("config");
    config
        .getArray("members")
        .add(
            BsonDocument.parse(
                "{_id: 1, priority: 0, host: '127.0.0.1:%d'}".formatted(ports.get(name))));
    reconfigure(shard, config);
    patiently(
        () -> assertThat(adminOn(name, "{hello: 1}").getBoolean("secondary").getValue()).isTrue());
  }

  public static String secondaryOf(String shard) {
    return shard + "-second";
  }

  void reconfigure(String primary, BsonDocument config) {
    config.put("version", new BsonInt32(config.getNumber("version").intValue() + 1));
    adminOn(primary, new BsonDocument("replSetReconfig", config).toJson());
  }

  void addShard(String shard) {
    patiently(
        () -> admin("{addShard: '%s/127.0.0.1:%d', name: '%s'}", shard, ports.get(shard), shard));
  }

  public BsonDocument adminOn(String server, String command) {
    return client(server)
        .getDatabase("admin")
        .runCommand(BsonDocument.parse(command), BsonDocument.class);
  }

  void startMember(String name, String set, int oplogMegabytes, String... role) throws Exception {
    List<String> args =
        new ArrayList<>(
            List.of(
                "--keyFile",
                keyFile,
                "--replSet",
                set,
                "--dbpath",
                host.directory(name),
                "--wiredTigerCacheSizeGB",
                "0.25",
                "--oplogSize",
                Integer.toString(oplogMegabytes),
                "--setParameter",
                "periodicNoopIntervalSecs=1",
                "--setParameter",
                "diagnosticDataCollectionEnabled=false",
                "--setParameter",
                "enableTestCommands=1"));
    args.addAll(List.of(role));
    start(name, "mongod", args);
  }

  private void start(String name, String program, List<String> args) throws Exception {
    int port = host.freePort();
    ports.put(name, port);
    starters.put(
        name,
        () -> {
          host.start(port, program, args);
          return null;
        });
    starters.get(name).call();
  }

  void initiate(String set, String... secondaries) {
    List<String> names = Stream.concat(Stream.of(set), Stream.of(secondaries)).toList();
    List<String> members =
        names.stream()
            .map(
                name ->
                    "{_id: %d, host: '127.0.0.1:%d'}"
                        .formatted(names.indexOf(name), ports.get(name)))
            .toList();
    patiently(
        () -> {
          // A try whose answer was lost may have worked, and a second is refused.
          if (!adminOn(set, "{hello: 1}").containsKey("setName")) {
            adminOn(set, "{replSetInitiate: {_id: '%s', members: %s}}".formatted(set, members));
          }
        });
    patiently(
        () ->
            assertThat(names)
                .anyMatch(
                    name ->
                        adminOn(name, "{hello: 1}").getBoolean("isWritablePrimary").getValue()));
  }

  static void patiently(ThrowingRunnable step) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptionsInstanceOf(MongoException.class)
        .untilAsserted(step);
  }
}
