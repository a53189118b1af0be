package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.bson.BsonDocument;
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

  /** The secondary calls an election, and wins it. */
  public void elect() {
    String secondary = isPrimary(NAME) ? SECOND : NAME;
    RealCluster.patiently(
        () -> {
          cluster.adminOn(secondary, "{replSetStepUp: 1}");
          assertThat(isPrimary(secondary)).isTrue();
        });
  }

  /** Repeats a large write until neither member's oplog reaches back to the present. */
  public void rollOplog(Runnable largeWrite) {
    BsonTimestamp now = cluster.now();
    RealCluster.patiently(
        () -> {
          largeWrite.run();
          for (String member : List.of(NAME, SECOND)) {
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
