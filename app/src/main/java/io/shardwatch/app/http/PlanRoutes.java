package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.shardwatch.app.console.Address;
import io.shardwatch.app.query.PlanDesk;
import io.shardwatch.explain.Json;
import io.shardwatch.model.mongo.event.Scope;
import org.jspecify.annotations.Nullable;

/** A plan's script as a file, and the way to give the plan up. */
record PlanRoutes(PlanDesk desk) {
  void addTo(JavalinConfig config) {
    config.routes.get("/api/plan", this::sendScript);
    config.routes.post(
        "/api/plan/abandon",
        context ->
            context.json(
                Json.object()
                    .put("abandoned", abandon(context.queryParam("ns"), context.queryParam("id")))
                    .toString()));
    config.routes.post(
        "/abandon-plan",
        context -> {
          String namespace = requireNonNullElse(context.formParam("ns"), "");
          abandon(namespace, context.formParam("id"));
          context.redirect(Address.ofCollection(namespace).href(), HttpStatus.SEE_OTHER);
        });
  }

  private void sendScript(Context context) {
    String namespace = Scope.requireCollection(requireNonNullElse(context.queryParam("ns"), ""));
    String script = desk.scriptOf(namespace);
    ReviewRoute.asFile(context, "plan-" + namespace + ".js")
        .contentType("text/plain; charset=utf-8")
        .result(script.getBytes(UTF_8));
  }

  private String abandon(@Nullable String namespace, @Nullable String id) {
    return desk.abandon(
        Scope.requireCollection(requireNonNullElse(namespace, "")), requireNonNullElse(id, ""));
  }
}
