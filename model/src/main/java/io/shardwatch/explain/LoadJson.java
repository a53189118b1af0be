package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.facts.load.Effort;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.PolledLoad;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The public form of the load, for the status and for a check. What is unknown is null. */
public final class LoadJson {
  private LoadJson() {}

  /** Adds {@code load}, and the other metrics to each of the report's {@code shards}. */
  public static void addTo(ObjectNode report, Load load) {
    PolledLoad polled = load.polled();
    Map<String, Double> bytes = load.byShard(Metric.WRITE_BYTES);
    for (String shard : load.shards()) {
      put(
          report.withObjectProperty("shards").withObjectProperty(shard),
          bytes.get(shard),
          polled.byShard().get(shard));
    }
    ObjectNode json =
        report
            .putObject("load")
            .put("pollerUp", polled.pollerUp())
            .put("unmeasuredCollections", polled.unmeasured());
    json.set("timeSeries", Json.texts(polled.timeSeries().stream().sorted().toList()));
    ObjectNode collections = json.putObject("collections");
    load.namespaces()
        .forEach(namespace -> addCollection(collections.putObject(namespace), load, namespace));
  }

  private static void addCollection(ObjectNode json, Load load, String namespace) {
    Map<String, Double> bytes = load.byShard(Metric.WRITE_BYTES, namespace);
    Map<String, Effort> efforts = load.polled().byShard(namespace);
    load.byShard(Metric.WRITES, namespace)
        .forEach(
            (shard, writes) -> {
              if (writes > 0 || efforts.getOrDefault(shard, Effort.NONE).operations() > 0) {
                put(
                    json.putObject(shard).put("writesPerSecond", Json.rounded(writes)),
                    bytes.get(shard),
                    efforts.get(shard));
              }
            });
  }

  private static void put(ObjectNode json, @Nullable Double bytes, @Nullable Effort effort) {
    json.put("writeBytesPerSecond", bytes == null ? null : Json.rounded(bytes))
        .put("readsPerSecond", effort == null ? null : Json.rounded(effort.reads()))
        .put("writeOperationsPerSecond", effort == null ? null : Json.rounded(effort.writes()))
        .put("busyTime", effort == null ? null : Json.rounded(effort.busyTime()));
  }
}
