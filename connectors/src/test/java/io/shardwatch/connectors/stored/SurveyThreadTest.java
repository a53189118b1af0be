package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SurveyThreadTest {
  @Test
  @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPollDoesNotWaitForAStalledRead() throws InterruptedException {
    var stalled = new Semaphore(0);
    var released = new Semaphore(0);
    var cluster =
        new FakeReads() {
          @Override
          public List<ShardSize> sizes(Watched collection) {
            stalled.release();
            released.acquireUninterruptibly();
            return super.sizes(collection);
          }
        };
    cluster.create("shop.orders");
    try (var details = new SurveyThread(cluster, new FakeResourceReads(), Scope.ALL, null)) {
      stalled.acquire();
      List<CatalogEntry> entries = new ArrayList<>(details.takeEntries());
      assertThat(entries).isEmpty();
      released.release();
      while (entries.size() < 2) {
        Thread.sleep(10);
        entries.addAll(details.takeEntries());
      }
      assertThat(entries)
          .extracting(CatalogEntry::key)
          .containsExactlyInAnyOrder("details/shop.orders", "resources");
    }
  }
}
