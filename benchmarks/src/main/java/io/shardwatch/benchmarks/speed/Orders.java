package io.shardwatch.benchmarks.speed;

import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bson.Document;

/** Small inserts into one collection of the real cluster, dealt out to all three shards. */
final class Orders {
  private static final int BATCH = 500;
  private static final int WRITERS = 3;

  private final RealCluster cluster = RealCluster.get();
  private final String namespace;
  private final AtomicLong written = new AtomicLong();

  Orders(String namespace) throws Exception {
    this.namespace = namespace;
    cluster.shardInThousands(namespace, "account");
  }

  long written() {
    return written.get();
  }

  /** As fast as the cluster takes them. Returns that rate. */
  double write(long documents) {
    double started = Bench.now();
    Runnable writer =
        () -> LongStream.range(0, documents / BATCH / WRITERS).forEach(batch -> insert(BATCH));
    CompletableFuture.allOf(
            IntStream.range(0, WRITERS)
                .mapToObj(i -> CompletableFuture.runAsync(writer, task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    return documents / (Bench.now() - started);
  }

  /** One batch of at most 1,000. */
  void insert(int count) {
    cluster
        .collection(namespace)
        .insertMany(
            Load.documents(
                count,
                i -> new Document("account", i % 3 * 1000 + i).append("note", "x".repeat(200))),
            new InsertManyOptions().ordered(false));
    written.addAndGet(count);
  }
}
