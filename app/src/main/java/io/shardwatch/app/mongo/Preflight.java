package io.shardwatch.app.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.model.Filters;
import io.shardwatch.app.support.Failure;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.connectors.catalog.CatalogReader;
import io.shardwatch.model.Figures;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.ConfigFields;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/**
 * Tries everything that the connectors will do. They retry for ever without a word, so this is
 * where a wrong password or a missing role gets its message.
 *
 * @param identity tells this cluster from any other
 * @param snapshot its routing table at the time of the check
 * @param timeSeries the sharded time-series collections, which change streams do not show
 * @param databases those that need a change stream each; empty where one covers the cluster
 */
public record Preflight(
    String identity, Snapshot snapshot, List<String> timeSeries, List<String> databases) {
  private static final int MIN_MAJOR_VERSION = 6;
  private static final int MAX_TORN_READS = 20;
  private static final String CLUSTER_MONITOR = "clusterMonitor on the admin database";
  private static final String BUCKETS = ".system.buckets.";

  public static Preflight check(MongoUri uri, Scope scope, boolean perDatabase) {
    try (MongoClient client = uri.connect()) {
      BsonDocument hello = command(client, "isMaster");
      boolean sharded = new BsonString("isdbgrid").equals(hello.get("msg"));
      if (!sharded && !hello.containsKey("setName")) {
        throw new Failure(
            uri
                + " is a standalone server, which has no change streams; connect to a mongos router"
                + " or a replica set");
      }
      String version =
          needing(
                  uri,
                  CLUSTER_MONITOR,
                  "read the server's version",
                  () -> command(client, "buildInfo"))
              .getString("version")
              .getValue();
      if (Integer.parseInt(version.substring(0, version.indexOf('.'))) < MIN_MAJOR_VERSION) {
        throw new Failure(
            uri
                + " runs MongoDB "
                + version
                + ", whose change events may lack the shard key; upgrade to 6.0 or later");
      }
      List<String> databases = streamsNeeded(client, uri, scope, perDatabase);
      return needing(
          uri,
          CLUSTER_MONITOR,
          "read the config database",
          () ->
              new Preflight(
                  sharded ? clusterId(client) : hello.getString("setName").getValue(),
                  firstSnapshot(new CatalogReader(client)),
                  sharded ? timeSeries(client) : List.of(),
                  databases));
    } catch (MongoException e) {
      throw explain(uri, e);
    }
  }

  /** What will be watched, in a few lines. */
  public List<String> watching(MongoUri uri, Scope scope) {
    return Stream.concat(Stream.of("Watching " + describe(uri, scope)), blindSpots(scope).stream())
        .toList();
  }

  /** The cluster, as the rest of a sentence that starts with a verb. */
  public String describe(MongoUri uri, Scope scope) {
    boolean untried = ClusterShape.isAtLeast(snapshot.membership().serverVersion(), 8, 4);
    return cluster(uri, scope)
        + (untried
            ? " This is newer than MongoDB 8.3, the newest that shardwatch has been tried on."
            : "");
  }

  private String cluster(MongoUri uri, Scope scope) {
    CatalogEntry.Membership members = snapshot.membership();
    if (!members.sharded()) {
      return "%s: MongoDB %s, replica set %s. It is not sharded, so only write rates and candidate keys apply."
          .formatted(uri, members.serverVersion(), identity);
    }
    long collections =
        snapshot.layouts().stream()
            .filter(layout -> layout.sharded() && scope.accepts(layout.namespace()))
            .count();
    return "%s: MongoDB %s, %s, %s."
        .formatted(
            uri,
            members.serverVersion(),
            Figures.plural(members.shards().size(), "shard"),
            Figures.plural(collections, "sharded collection"));
  }

  /** The writes that will not be seen, a sentence for each kind. */
  public List<String> blindSpots(Scope scope) {
    List<String> lines = new ArrayList<>();
    if (scope.isPartial()) {
      lines.add(
          "Shard totals are partial: include "
              + (scope.include().isEmpty() ? "all" : scope.include())
              + ", exclude "
              + (scope.exclude().isEmpty() ? "none" : scope.exclude())
              + '.');
    }
    if (!timeSeries.isEmpty()) {
      lines.add(
          "Change streams do not show time-series collections, so these are judged on reads and"
              + " busy time only: "
              + String.join(", ", timeSeries)
              + '.');
    }
    return lines;
  }

  static Snapshot firstSnapshot(CatalogReader reader) {
    return Stream.generate(reader::read)
        .limit(MAX_TORN_READS)
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    "a collection's chunks in config.chunks do not cover its key space; run"
                        + " checkMetadataConsistency on the cluster"));
  }

  static Failure explain(MongoUri uri, MongoException failure) {
    if (failure instanceof MongoSecurityException) {
      return new Failure(
          uri
              + " refused to sign in the user "
              + uri.user()
              + "; check the user name, the password and authSource",
          failure);
    }
    if (failure instanceof MongoTimeoutException || failure instanceof MongoSocketException) {
      Matcher deepest =
          Pattern.compile("(?s).*Exception: ([^}]*)").matcher(String.valueOf(failure.getMessage()));
      return new Failure(
          "cannot reach MongoDB at "
              + uri
              + " ("
              + (deepest.find() ? deepest.group(1) : "no answer")
              + "); check the host, the port, TLS and that the server is running",
          failure);
    }
    return new Failure(
        "MongoDB at "
            + uri
            + " answered: "
            + (failure instanceof MongoCommandException refusal
                ? refusal.getErrorMessage()
                : failure.getMessage()),
        failure);
  }

  /** A user who may read only the included databases gets a stream for each. */
  private static List<String> streamsNeeded(
      MongoClient client, MongoUri uri, Scope scope, boolean perDatabase) {
    if (!perDatabase) {
      try {
        needing(
            uri,
            "readAnyDatabase on the admin database, or --include the databases that it may read",
            "open a change stream",
            () -> open(client, null, scope));
        return List.of();
      } catch (Failure refused) {
        if (scope.databases().isEmpty()) {
          throw refused;
        }
      }
    }
    scope
        .databases()
        .forEach(
            database ->
                needing(
                    uri,
                    "read on the database " + database,
                    "watch " + database,
                    () -> open(client, database, scope)));
    return scope.databases();
  }

  private static int open(MongoClient client, @Nullable String database, Scope scope) {
    try (var stream = ChangeStreams.on(client, database, ChangePipeline.of(scope)).cursor()) {
      return stream.available();
    }
  }

  private static <T> T needing(MongoUri uri, String role, String action, Supplier<T> attempt) {
    try {
      return attempt.get();
    } catch (MongoServerException e) {
      if (!CatalogReader.isRefusal(e)) {
        throw e;
      }
      throw new Failure(
          uri.user() == null
              ? uri
                  + " requires authentication; put a user with the roles readAnyDatabase and"
                  + " clusterMonitor in the URI"
              : "the user " + uri.user() + " may not " + action + "; grant it the role " + role,
          e);
    }
  }

  private static String clusterId(MongoClient client) {
    BsonDocument version =
        client.getDatabase("config").getCollection("version", BsonDocument.class).find().first();
    return version == null ? "unknown" : version.getObjectId("clusterId").getValue().toHexString();
  }

  private static List<String> timeSeries(MongoClient client) {
    return client
        .getDatabase("config")
        .getCollection("collections", BsonDocument.class)
        .find(Filters.exists("timeseriesFields"))
        .map(collection -> ConfigFields.id(collection).replace(BUCKETS, "."))
        .into(new ArrayList<>());
  }

  private static BsonDocument command(MongoClient client, String name) {
    return client
        .getDatabase("admin")
        .runCommand(new BsonDocument(name, new BsonInt32(1)), BsonDocument.class);
  }
}
