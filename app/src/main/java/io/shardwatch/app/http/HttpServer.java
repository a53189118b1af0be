package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.util.JavalinException;
import io.shardwatch.app.pages.Page;
import io.shardwatch.app.support.Failure;
import java.net.InetAddress;
import java.net.URI;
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

  private final Javalin server;
  private final Address address;

  public HttpServer(Address address, View view, Metrics metrics) {
    var api = new Api(view);
    this.address = address;
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.routes.before(new AccessGuard(address));
              config.routes.get("/", context -> context.redirect("/api/status"));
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
              config.routes.get("/api/status", context -> send(context, api.status()));
              config.routes.get("/api/alerts", context -> send(context, api.alerts()));
              config.routes.get(
                  "/api/alerts/history", context -> send(context, api.alertHistory()));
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

  private static void sendPage(Context context, String html) {
    context.header(
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'");
    context.contentType("text/html; charset=utf-8").result(html.getBytes(UTF_8));
  }

  private static void send(Context context, Api.Reply reply) {
    context
        .status(reply.status())
        .contentType("application/json")
        .result((reply.body().toPrettyString() + '\n').getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.stop();
  }
}
