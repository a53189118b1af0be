package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** A shard like the cluster's own, which joins for one test. */
public record PlainShard(RealCluster cluster) implements AutoCloseable {
  public static final String NAME = "plain";

  public static PlainShard join(RealCluster cluster) throws Exception {
    cluster.startMember(NAME, NAME, 200, "--shardsvr", "--setParameter=orphanCleanupDelaySecs=0");
    cluster.initiate(NAME);
    cluster.addShard(NAME);
    return new PlainShard(cluster);
  }

  /** The balancer must be on, if the shard holds any chunks. */
  @Override
  public void close() throws Exception {
    RealCluster.patiently(
        () ->
            assertThat(cluster.admin("{removeShard: '%s'}", NAME).getString("state").getValue())
                .isEqualTo("completed"));
    cluster.kill(NAME);
  }
}
