package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClients;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.stored.ResourceReader;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Resources;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What a change plan is checked against can be read with the documented roles. */
@Order(7)
class ResourcesIT {
  private static final String MOVED = "resources.moved";

  @Test
  void theMonitorReadsDisksOplogAndMigrationsAndAUserWithoutRolesGetsUnknowns() throws Exception {
    RealCluster cluster = RealCluster.get();
    try {
      cluster.admin("{enableSharding: 'resources', primaryShard: 'shard0'}");
      cluster.admin("{shardCollection: '%s', key: {_id: 1}}", MOVED);
      // 14 bytes each.
      cluster
          .collection(MOVED)
          .insertMany(IntStream.range(0, 100).mapToObj(id -> new Document("_id", id)).toList());
      cluster.admin("{moveChunk: '%s', find: {_id: 0}, to: 'shard1'}", MOVED);
      cluster.createUser("mongos", "resources-none", "");

      Resources read = read(cluster.uri());
      assertThat(read.disks()).containsKeys(RealCluster.SHARDS.toArray(String[]::new));
      assertThat(read.disks().values())
          .allMatch(disk -> disk.usedBytes() > 0 && disk.freeBytes() > 0);
      assertThat(read.history().migrations())
          .filteredOn(copy -> copy.namespace().equals(MOVED))
          .extracting(Resources.Copy::bytes)
          .containsExactly(1400L);
      // Earlier tests may have filled an oplog of the shared cluster.
      assertThat(read.oplog().rolledOver())
          .isEqualTo(RealCluster.SHARDS.stream().anyMatch(shard -> hasRolledOver(cluster, shard)));

      assertThat(read(cluster.uriOf("mongos", "resources-none", RealCluster.PASSWORD)))
          .extracting(Resources::disks, Resources::oplog, Resources::history)
          .containsOnlyNulls();
    } finally {
      cluster.client().getDatabase("resources").drop();
    }
  }

  private static boolean hasRolledOver(RealCluster cluster, String shard) {
    Document first =
        cluster.client(shard).getDatabase("local").getCollection("oplog.rs").find().first();
    return !"initiating set".equals(first.get("o", Document.class).get("msg"));
  }

  private static Resources read(String uri) {
    try (var client = MongoClients.create(uri)) {
      return new ResourceReader(client, Scope.ALL).read();
    }
  }
}
