package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.CapacityReport;
import io.shardwatch.model.engine.Slowdown;
import io.shardwatch.model.facts.load.RouterLoad;
import io.shardwatch.model.facts.load.Routers;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The public form of the cluster's outlook. What is not known is null. */
public final class CapacityJson {
  private static final long DAY = 86_400;

  private CapacityJson() {}

  /** The limit that comes first, and then each one that is known. It has no key value. */
  public static ObjectNode outlook(List<Headroom> headroom) {
    Headroom first = headroom.isEmpty() ? null : headroom.get(0);
    Expectation full = first == null ? null : first.full();
    ObjectNode json = dated(Json.object(), full);
    json.put("limitedBy", first == null || full == null ? null : Labels.of(first.resource()))
        .put("shardsToAdd", shardsToAdd(headroom))
        .put(
            "basis",
            first == null
                ? "No capacity is set for every shard, and their disks are not known."
                : ClusterText.basisOf(first))
        .put(
            "summary",
            first == null
                ? "When the cluster fills is not known. Set --capacity to what a shard can take."
                : ClusterText.of(first));
    ObjectNode limits = json.putObject("limits");
    for (Headroom room : headroom) {
      dated(limits.putObject(Labels.of(room.resource())), room.full())
          .put("state", Labels.of(room.basis()))
          .put("capacity", Json.rounded(room.capacity()))
          .put("peak", rounded(room.peak()))
          .put("growthPerDay", rounded(room.growthPerDay()))
          .put("shardsToAdd", room.shardsToAdd())
          .put("summary", ClusterText.of(room));
    }
    return json;
  }

  /**
   * The most that any limit asks for. Null where that is not known of the limit that comes first.
   */
  public static @Nullable Integer shardsToAdd(List<Headroom> headroom) {
    return headroom.isEmpty() || headroom.get(0).shardsToAdd() == null
        ? null
        : Integer.valueOf(
            headroom.stream()
                .mapToInt(room -> requireNonNullElse(room.shardsToAdd(), 0))
                .max()
                .orElseThrow());
  }

  /** It shows key values. */
  public static ObjectNode of(CapacityReport report, String cluster) {
    ObjectNode json =
        Json.object()
            .put("formatVersion", 1)
            .put("cluster", cluster)
            .put("at", AlertJson.time(report.at()));
    json.setAll(outlook(report.headroom()));
    json.set("withoutCapacity", Json.texts(report.unlimited().stream().map(Labels::of).toList()));
    ObjectNode shards = json.putObject("shards");
    report.shards().forEach(shard -> putShard(shards.putObject(shard.shard()), shard));
    CapacityReport.ReshardRoom reshard = report.reshard();
    if (reshard != null) {
      Expectation last = reshard.lastDay();
      json.putObject("reshard")
          .put("namespace", reshard.namespace())
          .put("shard", reshard.shard())
          .put("neededBytes", Math.round(reshard.neededBytes()))
          .put("freeBytes", Math.round(reshard.freeBytes()))
          .put("lastDay", last == null ? null : AlertJson.time(last.at()))
          .put("summary", textOf(reshard));
    }
    ArrayNode obstacles = json.putArray("notHelpedByShards");
    for (CapacityReport.Obstacle one : report.obstacles()) {
      obstacles
          .addObject()
          .put("kind", Labels.of(one.kind()))
          .put("name", one.name())
          .put("writesPerSecond", Json.rounded(one.rate()))
          .put("summary", textOf(one));
    }
    json.set(
        "routers", routers(report.routers()).set("scatterShares", scatterShares(report.scatter())));
    return json;
  }

  public static ObjectNode routers(Routers routers) {
    ObjectNode json = Json.object();
    ObjectNode watched = json.putObject("watched");
    for (RouterLoad router : routers.watched()) {
      watched
          .putObject(router.host())
          .put("connections", router.connections())
          .put("connectionLimit", router.connectionLimit())
          .put("operationsPerSecond", rounded(router.operations()))
          .put("scatterShare", rounded(router.scatterShare()));
    }
    return json.set("unwatched", Json.texts(routers.unwatched()));
  }

  /** Newest first: the last ten minutes and hour, and then day by day for a month. */
  private static ArrayNode scatterShares(LoadHistory history) {
    long now = history.minutes().end();
    ArrayNode periods = Json.object().arrayNode();
    BiConsumer<Long, Long> add =
        (from, until) -> {
          double share = history.meanRate(from, until) / history.meanPeerRate(from, until);
          if (Double.isFinite(share)) {
            periods
                .addObject()
                .put("from", AlertJson.time(from))
                .put("until", AlertJson.time(until))
                .put("share", Json.rounded(share));
          }
        };
    add.accept(now - 600, now);
    add.accept(now - 3600, now);
    LongStream.range(0, 30)
        .map(back -> now / DAY * DAY - back * DAY)
        .forEach(until -> add.accept(until - DAY, until));
    return periods;
  }

  private static void putShard(ObjectNode json, CapacityReport.ShardRoom shard) {
    ObjectNode peaks = json.putObject("peaks");
    shard.peaks().forEach((metric, peak) -> peaks.put(Labels.of(metric), Json.rounded(peak)));
    ObjectNode capacities = json.putObject("capacities");
    shard.capacities().forEach((metric, capacity) -> capacities.put(Labels.of(metric), capacity));
    Resources.Disk disk = shard.disk();
    if (disk != null) {
      json.putObject("disk")
          .put("usedBytes", disk.usedBytes())
          .put("totalBytes", disk.totalBytes());
    }
    Slowdown slowdown = shard.slowdown();
    if (slowdown != null) {
      json.putObject("slowsFrom")
          .put("writesPerSecond", Json.rounded(slowdown.writes()))
          .put("readsPerSecond", Json.rounded(slowdown.reads()));
    }
  }

  private static String textOf(CapacityReport.ReshardRoom room) {
    Expectation last = room.lastDay();
    String verdict = "That is enough, and no steady growth is on course to use it up.";
    if (room.neededBytes() >= room.freeBytes()) {
      verdict = "That is too little already.";
    } else if (last != null) {
      verdict =
          "If the collection grows as the disks fill, the last day with enough is %s, %s."
              .formatted(AlertJson.time(last.at()).substring(0, 10), ClusterText.in(last));
    }
    return "A reshard of the largest collection, %s, needs %s on each shard, and %s has %s free. %s"
        .formatted(
            room.namespace(),
            Figures.bytes(room.neededBytes()),
            room.shard(),
            Figures.bytes(room.freeBytes()),
            verdict);
  }

  private static String textOf(CapacityReport.Obstacle one) {
    String rate = Figures.rate(one.rate());
    return switch (one.kind()) {
      case RISING_KEY ->
          "%s to %s follow one edge of its key %s, and so land on one shard."
              .formatted(rate, one.name(), one.key());
      case UNSHARDED_COLLECTION -> "%s go to %s, which is not sharded.".formatted(rate, one.name());
      case INDIVISIBLE_VALUE ->
          "%s go to %s in %s, which no split can divide."
              .formatted(
                  rate,
                  KeyValues.shown().text(requireNonNull(one.key()), requireNonNull(one.value())),
                  one.name());
      case ZONE ->
          "%s stay in the zone %s, unless new shards are added to it.".formatted(rate, one.name());
    };
  }

  private static ObjectNode dated(ObjectNode json, @Nullable Expectation full) {
    if (full == null) {
      return json.putNull("fullAt").putNull("fullRange");
    }
    json.put("fullAt", AlertJson.time(full.at()))
        .putObject("fullRange")
        .put("earliest", AlertJson.time(full.earliest()))
        .put("latest", AlertJson.time(full.latest()));
    return json;
  }

  private static @Nullable Double rounded(@Nullable Double value) {
    return value == null ? null : Double.valueOf(Json.rounded(value));
  }
}
