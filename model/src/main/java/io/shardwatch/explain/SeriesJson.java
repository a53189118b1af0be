package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.LoadSeries;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The public form of load over time. A hole is null. */
public final class SeriesJson {

  private SeriesJson() {}

  public static ObjectNode of(LoadSeries series, String cluster, @Nullable String namespace) {
    ObjectNode json =
        Json.object()
            .put("formatVersion", 1)
            .put("cluster", cluster)
            .put("metric", Labels.of(series.metric()));
    if (namespace != null) {
      json.put("namespace", namespace);
    }
    putTimes(json, series.buckets());
    ObjectNode shards = json.putObject("shards");
    for (Map.Entry<String, LoadSeries.Lane> lane : series.shards().entrySet()) {
      ObjectNode shard = shards.putObject(lane.getKey());
      fill(shard.putArray("rates"), lane.getValue().rates());
      if (namespace == null) {
        fill(shard.putArray("hotLines"), lane.getValue().hotLines());
      }
    }
    return json;
  }

  static void putTimes(ObjectNode json, List<LoadSeries.Bucket> buckets) {
    ArrayNode times = json.putArray("times");
    ArrayNode seconds = json.putArray("seconds");
    for (LoadSeries.Bucket bucket : buckets) {
      times.add(AlertJson.time(bucket.end()));
      seconds.add(bucket.seconds());
    }
  }

  static void fill(ArrayNode array, List<Double> values) {
    for (double value : values) {
      array.add(Double.isFinite(value) ? Double.valueOf(Math.round(value * 1e3) / 1e3) : null);
    }
  }
}
