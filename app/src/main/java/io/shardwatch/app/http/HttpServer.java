package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.benmanes.caffeine.cache.Ticker;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.pages.Page;
import io.shardwatch.app.pages.Pages;
import io.shardwatch.app.query.View;
import io.shardwatch.app.support.Failure;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.event.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.Locale;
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

  private final ReviewCache reviews = new ReviewCache(Ticker.systemTicker());

  /**
   * For whatever else grows with the cluster. The two queues leave most of the server's 250 threads
   * to the metrics and the health checks.
   */
  private final Bulkhead listings = new Bulkhead(2, 64);

  private final Javalin server;
  private final Address address;

  public HttpServer(Address address, View view, Metrics metrics) {
    var api = new Api(view);
    var pages = new Pages(view);
    this.address = address;
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.routes.before(new AccessGuard(address));
              config.routes.exception(
                  BadInputException.class,
                  (e, context) -> refuse(context, HttpStatus.BAD_REQUEST, e));
              config.routes.exception(
                  Failure.class,
                  (e, context) -> refuse(context, HttpStatus.SERVICE_UNAVAILABLE, e));
              config.routes.exception(
                  Bulkhead.Full.class,
                  (e, context) ->
                      refuse(
                          context.header("Retry-After", RETRY_AFTER_SECONDS),
                          HttpStatus.TOO_MANY_REQUESTS,
                          e));
              config.routes.get("/", context -> sendPage(context, listings.run(pages::overview)));
              config.routes.get("/collection", context -> sendCollection(context, pages));
              config.routes.get("/api/review", context -> sendReview(context, view));
              config.routes.post("/api/review", context -> sendReview(context, view));
              config.routes.get(
                  "/metrics",
                  context ->
                      context
                          .contentType("text/plain; version=0.0.4; charset=utf-8")
                          .result(metrics.scrape().getBytes(UTF_8)));
              config.routes.get("/health", context -> send(context, api.alive()));
              config.routes.get("/health/live", context -> send(context, api.alive()));
              config.routes.get("/health/ready", context -> send(context, api.ready()));
              config.routes.get("/runbook", context -> sendPage(context, Page.runbook()));
              config.routes.get("/api/status", context -> sendListing(context, api::status));
              config.routes.get("/api/alerts", context -> sendListing(context, api::alerts));
              config.routes.get("/api/incidents", context -> sendListing(context, api::incidents));
              config.routes.get(
                  "/api/alerts/history", context -> sendListing(context, api::alertHistory));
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

  private void sendCollection(Context context, Pages pages) {
    String namespace = namespaceOf(context);
    String saved = context.queryParam("saved");
    sendPage(
        context,
        saved == null
            ? reviews.answer("page\0" + namespace, () -> pages.collection(namespace))
            : listings.run(() -> pages.savedReview(namespace, saved)));
  }

  private void sendListing(Context context, Supplier<Api.Reply> reply) {
    listings.run(() -> send(context, reply.get()));
  }

  private void sendReview(Context context, View view) {
    String namespace = namespaceOf(context);
    ReportFormat format;
    ReviewRequest request;
    try {
      format =
          ReportFormat.valueOf(
              requireNonNullElse(context.queryParam("format"), "json").toUpperCase(Locale.ROOT));
      request =
          new ObjectMapper()
              .readValue(context.body().isBlank() ? "{}" : context.body(), ReviewRequest.class);
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInputException(
          Failure.rootCause(e) instanceof BadInputException refused
              ? String.valueOf(refused.getMessage())
              : "format is markdown, html or json, and a body is {keys, queries, shards}",
          e);
    }
    String review =
        reviews.answer(
            format + "\0" + namespace + '\0' + context.body(),
            () -> format.render(request.answer(view.ask(judge -> judge.briefOn(namespace)))));
    if (format == ReportFormat.HTML) {
      sendPage(context, review);
    } else {
      context
          .contentType(
              format == ReportFormat.JSON ? "application/json" : "text/plain; charset=utf-8")
          .result(review.getBytes(UTF_8));
    }
  }

  private static String namespaceOf(Context context) {
    return Scope.requireCollection(requireNonNullElse(context.queryParam("ns"), ""));
  }

  private static void refuse(Context context, HttpStatus status, Exception reason) {
    context
        .status(status)
        .contentType("text/plain; charset=utf-8")
        .result(String.valueOf(reason.getMessage()).getBytes(UTF_8));
  }

  private static void sendPage(Context context, String html) {
    context.header(
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'");
    context.contentType("text/html; charset=utf-8").result(html.getBytes(UTF_8));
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
