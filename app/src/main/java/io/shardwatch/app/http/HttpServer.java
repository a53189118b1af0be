package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Ticker;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.util.JavalinException;
import io.shardwatch.app.console.Console;
import io.shardwatch.app.console.IncidentFile;
import io.shardwatch.app.query.Bulkhead;
import io.shardwatch.app.query.CapacityDesk;
import io.shardwatch.app.query.MuteDesk;
import io.shardwatch.app.query.NotFound;
import io.shardwatch.app.query.PlanDesk;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.query.SeriesQuery;
import io.shardwatch.app.query.TenantDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.app.query.WhatIfQuery;
import io.shardwatch.app.support.Failure;
import io.shardwatch.model.BadInputException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Clock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps paths to handlers. */
public final class HttpServer implements AutoCloseable {

  /**
   * @param token guards whatever shows key values
   * @param external where people reach the server, if that is not where it listens
   */
  public record Address(
      InetAddress bind,
      int port,
      @Nullable String token,
      @Nullable URI external,
      boolean keyValuesInMetrics) {}

  private static final String RETRY_AFTER_SECONDS = "2";

  /**
   * For whatever else grows with the cluster. The queues leave most of the server's 250 threads to
   * the metrics and the health checks.
   */
  private final Bulkhead listings = new Bulkhead(2, 64);

  private final PageRoutes pages;
  private final Javalin server;
  private final Address address;

  public HttpServer(Address address, View view, Metrics metrics) {
    var api = new Api(view);
    var desk = new ReviewDesk(view, Ticker.systemTicker());
    var tenants = new TenantDesk(view);
    var capacity = new CapacityDesk(view);
    pages = new PageRoutes(new Console(view, desk, tenants, capacity), listings);
    this.address = address;
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.routes.before(new AccessGuard(address));
              explainRefusals(config);
              pages.addTo(config);
              new PlanRoutes(new PlanDesk(view, desk)).addTo(config);
              new MuteRoutes(new MuteDesk(view, Clock.systemUTC()), new Bulkhead(1, 8))
                  .addTo(config);
              config.routes.get(
                  "/api/incident",
                  context ->
                      listings.run(
                          () ->
                              ReviewRoute.asFile(
                                      context, "incident-" + context.queryParam("id") + ".html")
                                  .contentType("text/html; charset=utf-8")
                                  .result(
                                      IncidentFile.of(
                                              view,
                                              requireNonNullElse(context.queryParam("id"), ""))
                                          .toHtml()
                                          .getBytes(UTF_8))));
              var review = new ReviewRoute(view, desk, listings);
              config.routes.get("/api/review", review);
              config.routes.post("/api/review", review);
              config.routes.get(
                  "/metrics",
                  context ->
                      context
                          .contentType("text/plain; version=0.0.4; charset=utf-8")
                          .result(metrics.scrape().getBytes(UTF_8)));
              addReads(config, api, tenants, capacity);
            });
    try {
      server.start(address.bind.getHostAddress(), address.port);
    } catch (JavalinException e) {
      throw new Failure(
          "cannot listen on "
              + address.bind.getHostAddress()
              + " port "
              + address.port
              + " ("
              + Failure.rootCause(e).getMessage()
              + "); stop what uses it, or choose another --port or --bind",
          e);
    }
  }

  public String url() {
    String host = address.bind.isAnyLocalAddress() ? "localhost" : address.bind.getHostAddress();
    return "http://" + (host.contains(":") ? '[' + host + ']' : host) + ':' + server.port();
  }

  public String externalUrl() {
    return address.external == null ? url() : address.external.toString();
  }

  private void addReads(JavalinConfig config, Api api, TenantDesk tenants, CapacityDesk capacity) {
    config.routes.get("/health", context -> send(context, api.alive()));
    config.routes.get("/health/live", context -> send(context, api.alive()));
    config.routes.get("/health/ready", context -> send(context, api.ready()));
    config.routes.get("/api/status", context -> sendListing(context, api::status));
    config.routes.get("/api/alerts", context -> sendListing(context, api::alerts));
    config.routes.get(
        "/api/tenants",
        context ->
            sendListing(context, () -> api.tenants(tenants, new SeriesQuery(context::queryParam))));
    config.routes.get(
        "/api/capacity",
        context ->
            sendListing(
                context,
                () ->
                    api.capacity(
                        capacity, new WhatIfQuery(PageRoutes.firstOf(context.queryParamMap())))));
    config.routes.get("/api/incidents", context -> sendListing(context, api::incidents));
    config.routes.get("/api/alerts/history", context -> sendListing(context, api::alertHistory));
    config.routes.get(
        "/api/series",
        context -> sendListing(context, () -> api.series(new SeriesQuery(context::queryParam))));
  }

  private void explainRefusals(JavalinConfig config) {
    config.routes.exception(
        BadInputException.class, (e, context) -> refuse(context, HttpStatus.BAD_REQUEST, e));
    config.routes.exception(
        UnauthorizedResponse.class, (e, context) -> refuse(context, HttpStatus.UNAUTHORIZED, e));
    config.routes.exception(
        NotFound.class, (e, context) -> refuse(context, HttpStatus.NOT_FOUND, e));
    config.routes.exception(
        NotFoundResponse.class,
        (e, context) ->
            refuse(
                context,
                HttpStatus.NOT_FOUND,
                new NotFound("there is nothing at " + context.path())));
    config.routes.exception(
        Failure.class, (e, context) -> refuse(context, HttpStatus.SERVICE_UNAVAILABLE, e));
    config.routes.exception(
        Bulkhead.Full.class,
        (e, context) ->
            refuse(
                context.header("Retry-After", RETRY_AFTER_SECONDS),
                HttpStatus.TOO_MANY_REQUESTS,
                e));
  }

  private void refuse(Context context, HttpStatus status, Exception reason) {
    if (context.path().startsWith("/api/")) {
      context
          .status(status)
          .contentType("text/plain; charset=utf-8")
          .result(String.valueOf(reason.getMessage()).getBytes(UTF_8));
    } else {
      pages.refuse(context, status, reason);
    }
  }

  private void sendListing(Context context, Supplier<Api.Reply> reply) {
    listings.run(() -> send(context, reply.get()));
  }

  private static Context send(Context context, Api.Reply reply) {
    return context
        .status(reply.status())
        .contentType("application/json")
        .result((reply.body().toPrettyString() + '\n').getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.stop();
  }
}
