package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonTimestamp;

/** A shard that joins the shared cluster for one test. It has two members and a tiny oplog. */
public final class SpareShard implements AutoCloseable {
  public static final String NAME = "spare";
  private static final String SECOND = "spare-second";

  private final RealCluster cluster;
  private boolean removed;

  public SpareShard(RealCluster cluster) throws Exception {
    this.cluster = cluster;
    for (String member : List.of(NAME, SECOND)) {
      // The oplog is only cut back to the last checkpoint.
      cluster.startMember(
          member,
          NAME,
          2,
          "--shardsvr",
          "--syncdelay",
          "2",
          "--setParameter",
          "orphanCleanupDelaySecs=0");
    }
    cluster.initiate(NAME, SECOND);
    cluster.addShard(NAME);
  }

  public String primary() {
    return isPrimary(NAME) ? NAME : SECOND;
  }

  public String secondary() {
    return isPrimary(NAME) ? SECOND : NAME;
  }

  /** Those of its members that are serving a change stream of the whole cluster at this moment. */
  public List<String> streaming() {
    List<BsonDocument> streams =
        Stream.of(
                "{$currentOp: {allUsers: true}}",
                "{$match: {op: 'getmore', ns: /^admin\\./, 'cursor.tailable': true}}")
            .map(BsonDocument::parse)
            .toList();
    return Stream.of(NAME, SECOND)
        .filter(
            member ->
                cluster.client(member).getDatabase("admin").aggregate(streams).first() != null)
        .toList();
  }

  /** Without the secondary's vote, writes are committed while it lags or is down. */
  public void letTheSecondaryVote(boolean votes) {
    RealCluster.patiently(
        () -> {
          BsonDocument config =
              cluster.adminOn(primary(), "{replSetGetConfig: 1}").getDocument("config");
          var weight = new BsonInt32(votes ? 1 : 0);
          config
              .getArray("members")
              .get(secondary().equals(NAME) ? 0 : 1)
              .asDocument()
              .append("votes", weight)
              .append("priority", weight);
          cluster.reconfigure(primary(), config);
        });
  }

  /** The secondary calls an election, and wins it. */
  public void elect() {
    String secondary = secondary();
    RealCluster.patiently(
        () -> {
          cluster.adminOn(secondary, "{replSetStepUp: 1}");
          assertThat(isPrimary(secondary)).isTrue();
        });
  }

  /** Repeats a large write until neither member's oplog reaches back to the present. */
  public void rollOplog(Runnable largeWrite) {
    roll(List.of(NAME, SECOND), largeWrite);
  }

  /** The same, but the primary keeps all of its oplog until the returned object is closed. */
  public AutoCloseable rollTheSecondarysOplog(Runnable largeWrite) {
    String primary = primary();
    cluster.adminOn(primary, "{replSetResizeOplog: 1, minRetentionHours: 1}");
    roll(List.of(secondary()), largeWrite);
    return () -> cluster.adminOn(primary, "{replSetResizeOplog: 1, minRetentionHours: 0}");
  }

  private void roll(List<String> members, Runnable largeWrite) {
    BsonTimestamp now = cluster.now();
    RealCluster.patiently(
        () -> {
          largeWrite.run();
          for (String member : members) {
            assertThat(
                    cluster
                        .client(member)
                        .getDatabase("local")
                        .getCollection("oplog.rs", BsonDocument.class)
                        .find()
                        .first()
                        .getTimestamp("ts"))
                .isGreaterThan(now);
          }
        });
  }

  /** Removes it from the cluster, and stops it. It must hold no chunks. */
  @Override
  public void close() throws Exception {
    if (!removed) {
      RealCluster.patiently(
          () ->
              assertThat(cluster.admin("{removeShard: '%s'}", NAME).getString("state").getValue())
                  .isEqualTo("completed"));
      removed = true;
      cluster.kill(NAME);
      cluster.kill(SECOND);
    }
  }

  private boolean isPrimary(String member) {
    return cluster.adminOn(member, "{hello: 1}").getBoolean("isWritablePrimary").getValue();
  }
}
