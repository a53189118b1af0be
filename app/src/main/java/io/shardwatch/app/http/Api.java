package io.shardwatch.app.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.output.StatusJson;
import io.shardwatch.app.query.CapacityDesk;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.SeriesQuery;
import io.shardwatch.app.query.TenantDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.app.query.WhatIfQuery;
import io.shardwatch.explain.ActivityText;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.IncidentJson;
import io.shardwatch.explain.SeriesJson;
import io.shardwatch.explain.TenantJson;
import io.shardwatch.model.engine.JudgeView;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.TenantSize;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.rules.forecast.FollowedSource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The JSON endpoints. */
record Api(View view) {
  private static final int OK = 200;
  private static final int UNAVAILABLE = 503;

  record Reply(int status, JsonNode body) {}

  /** A monitor whose topology has failed exits, so any answer means that it is alive. */
  Reply alive() {
    return new Reply(OK, describe(view.health()));
  }

  Reply ready() {
    Health health = view.health();
    return new Reply(health.isReady() ? OK : UNAVAILABLE, describe(health));
  }

  Reply status() {
    Health health = view.verdicts();
    return fromJudge(
        health,
        status ->
            StatusJson.of(status, view.cluster(), view.scope().isPartial())
                .put("state", health.state())
                .set("firing", StatusJson.alerts(health.firing(), view.cluster())));
  }

  Reply alerts() {
    Health health = view.verdicts();
    return fromJudge(
        health,
        status ->
            array(
                health.firing().stream()
                    .map(alert -> view.links().addTo(AlertJson.of(alert, view.cluster())))
                    .toList()));
  }

  Reply incidents() {
    Health health = view.verdicts();
    return fromJudge(
        health, status -> view.ask(judge -> incidentsOf(judge.view(), health, status.time())));
  }

  private JsonNode incidentsOf(JudgeView judge, Health health, long now) {
    return array(
        judge.incidents().stream()
            .<ObjectNode>map(
                incident ->
                    IncidentJson.of(health.shown(incident), view.cluster(), view.links()::addTo)
                        .set("activity", ActivityText.json(judge.activityAround(incident), now)))
            .toList());
  }

  Reply series(SeriesQuery query) {
    Health health = view.verdicts();
    return fromJudge(
        health, status -> SeriesJson.of(query.answer(view), view.cluster(), query.namespace()));
  }

  Reply tenants(TenantDesk desk, SeriesQuery query) {
    return fromJudge(
        view.verdicts(),
        status -> {
          long seconds = query.secondsUntil(status.time());
          List<FollowedSource> tenants = desk.tenants();
          Map<Source, TenantSize> sizes = desk.sizesOf(tenants);
          return array(
              tenants.stream()
                  .map(one -> TenantJson.of(one, sizes.get(one.load().source()), seconds))
                  .toList());
        });
  }

  Reply capacity(CapacityDesk desk, WhatIfQuery query) {
    return fromJudge(view.verdicts(), status -> desk.outlook(query));
  }

  Reply alertHistory() {
    return view.alertHistory()
        .map(changes -> new Reply(OK, array(changes)))
        .orElseGet(() -> notYet(view.health()));
  }

  private static JsonNode array(List<ObjectNode> alerts) {
    return JsonNodeFactory.instance.arrayNode().addAll(alerts);
  }

  private static JsonNode describe(Health health) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("alive", true)
            .put("ready", health.isReady())
            .put("state", health.state())
            .put("feedStale", health.feedStale())
            .put("catalogStale", health.catalogStale())
            .put("lagSeconds", health.lagSeconds());
    Status status = health.status();
    if (status != null && status.time() > 0) {
      json.put("judgedUntil", Instant.ofEpochSecond(status.time()).toString());
    }
    health.silentShards().forEach(json.putArray("silentShards")::add);
    return json;
  }

  private static Reply fromJudge(Health health, Function<Status, JsonNode> body) {
    Status status = health.status();
    return status == null ? notYet(health) : new Reply(OK, body.apply(status));
  }

  /** An empty answer would read as a healthy cluster, so not knowing is an error. */
  private static Reply notYet(Health health) {
    return new Reply(
        UNAVAILABLE,
        JsonNodeFactory.instance
            .objectNode()
            .put("error", View.STARTING)
            .put("state", health.state()));
  }
}
