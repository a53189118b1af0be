package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.ActivityText;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.CapacityJson;
import io.shardwatch.explain.ForecastText;
import io.shardwatch.explain.Json;
import io.shardwatch.explain.LoadJson;
import io.shardwatch.explain.TenantJson;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.RelaxedJson;
import java.time.Instant;
import java.util.List;

/** The judge's status in the public JSON form, for {@code replay} and {@code /api/status}. */
public final class StatusJson {
  private static final ObjectMapper JSON = new ObjectMapper();

  private StatusJson() {}

  public static ObjectNode of(Status status, String cluster, boolean partial) {
    ObjectNode json =
        JSON.createObjectNode()
            .put("formatVersion", 1)
            .put("cluster", cluster)
            .put("at", Instant.ofEpochSecond(status.time()).toString())
            .put("state", Labels.of(status.state()))
            .put("partial", partial);
    EventCounts events = status.events();
    json.putObject("events")
        .put("read", events.read())
        .put("counted", events.counted())
        .put("duplicates", events.skipped().duplicates())
        .put("rejected", events.skipped().rejected())
        .put("unrouted", events.unrouted())
        .put("ignored", events.skipped().ignored())
        .put("late", events.late());
    Status.Gaps gaps = status.gaps();
    if (gaps.count() > 0) {
      json.putObject("gaps")
          .put("count", gaps.count())
          .put("lastFrom", Instant.ofEpochSecond(gaps.lastFrom()).toString())
          .put("lastUntil", Instant.ofEpochSecond(gaps.lastUntil()).toString());
    }
    ObjectNode writes = json.putObject("writes");
    status
        .writes()
        .forEach(
            (namespace, counts) ->
                counts
                    .byShard()
                    .forEach(
                        (shard, count) ->
                            writes.withObjectProperty(namespace).put(shard, count.total())));
    ObjectNode shards = json.putObject("shards");
    status
        .shards()
        .forEach(
            shard ->
                shards
                    .putObject(shard.shard())
                    .put("writesPerSecond", Json.rounded(shard.rate()))
                    .put("peak", Json.rounded(shard.peak()))
                    .put("capacity", shard.capacity())
                    .put(
                        "hotLine",
                        Double.isFinite(shard.hotLine()) ? Json.rounded(shard.hotLine()) : null)
                    .set("forecast", ForecastText.json(shard)));
    LoadJson.addTo(json, status.load());
    ObjectNode collections = json.putObject("collections");
    status.keys().forEach(key -> collections.set(key.namespace(), collection(key)));
    ArrayNode tenants = json.putArray("tenants");
    status.tenants().listed().forEach(tenant -> tenants.add(TenantJson.of(tenant)));
    json.set("capacity", CapacityJson.outlook(status.headroom()));
    json.set("routers", CapacityJson.routers(status.load().polled().routers()));
    json.set("activity", ActivityText.json(status.activity(), status.time()));
    json.set("firing", alerts(status.firing(), cluster));
    return json;
  }

  public static ArrayNode alerts(List<Alert> alerts, String cluster) {
    return JSON.createArrayNode()
        .addAll(alerts.stream().map(alert -> AlertJson.of(alert, cluster)).toList());
  }

  private static ObjectNode collection(KeyStatus key) {
    KeyProfile profile = key.profile();
    ObjectNode json = JSON.createObjectNode();
    json.set("key", RelaxedJson.of(profile.pattern().definition()));
    json.put("writes", profile.writes())
        .put("writesPerSecond", Json.rounded(profile.rate()))
        .put("judged", key.judged())
        .put("direction", Labels.of(key.direction()));
    json.setAll(level(profile.pattern(), profile.wholeKey()));
    ArrayNode prefixes = json.putArray("prefixes");
    profile.levels().stream()
        .filter(level -> level.fields() < profile.pattern().size())
        .forEach(
            level ->
                prefixes
                    .addObject()
                    .put("fields", level.fields())
                    .setAll(level(profile.pattern(), level)));
    return json;
  }

  private static ObjectNode level(KeyPattern pattern, KeyProfile.Level level) {
    ObjectNode json = JSON.createObjectNode().put("distinctValues", level.distinct());
    ArrayNode top = json.putArray("topValues");
    level.top().forEach(value -> top.add(Json.topValue(pattern, value)));
    return json;
  }
}
