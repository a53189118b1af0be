package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.staticfiles.Location;
import io.shardwatch.app.console.Console;
import io.shardwatch.app.query.Bulkhead;
import io.shardwatch.app.query.ReviewDesk;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Serves the console and the files that it needs. */
record PageRoutes(Console console, Bulkhead bulkhead) {

  /**
   * Only this server's own files run or load, so a key value could not even if it were not escaped.
   */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private static final Map<HttpStatus, String> REFUSALS =
      Map.of(
          HttpStatus.NOT_FOUND,
          "Not found",
          HttpStatus.UNAUTHORIZED,
          "The token is missing or wrong");

  private static final Map<String, String> FILES =
      Map.of("/assets", "/console", "/assets/uplot", "/META-INF/resources/webjars/uplot/1.6.30");

  void addTo(JavalinConfig config) {
    FILES.forEach(
        (path, directory) ->
            config.staticFiles.add(
                files -> {
                  files.hostedPath = path;
                  files.directory = directory;
                  files.location = Location.CLASSPATH;
                }));
    config.routes.get("/", page(console::overview));
    config.routes.get("/incidents", page(parameters -> console.incidents()));
    config.routes.get("/tenants", page(parameters -> console.tenants()));
    config.routes.get("/capacity", page(console::capacity));
    config.routes.get("/runbook", page(parameters -> console.runbook()));
    // These wait for a review, which has a queue of its own.
    var reviewed = new Bulkhead(ReviewDesk.MAX_WAITING + 1, 0);
    config.routes.get("/incident", page(reviewed, console::incident));
    config.routes.get("/collection", page(reviewed, console::collection));
    config.routes.post(
        "/save-review",
        context ->
            context.redirect(
                reviewed.run(() -> console.saveReview(firstOf(context.formParamMap()))),
                HttpStatus.SEE_OTHER));
  }

  void refuse(Context context, HttpStatus status, Exception reason) {
    boolean passing =
        status == HttpStatus.SERVICE_UNAVAILABLE || status == HttpStatus.TOO_MANY_REQUESTS;
    String title =
        passing ? "Not available yet" : REFUSALS.getOrDefault(status, "This cannot be shown");
    send(
        context.status(status),
        console.problem(
            context.path(), title, reason, passing && context.method().equals(HandlerType.GET)));
  }

  private Handler page(Function<Map<String, String>, String> html) {
    return page(bulkhead, html);
  }

  private static Handler page(Bulkhead queue, Function<Map<String, String>, String> html) {
    return context -> {
      String path = context.path();
      if (path.length() > 1 && path.endsWith("/")) {
        // From there, the page's relative links would lead nowhere.
        String query = context.queryString();
        context.redirect(
            ".." + path.substring(0, path.length() - 1) + (query == null ? "" : '?' + query));
      } else {
        send(context, queue.run(() -> html.apply(firstOf(context.queryParamMap()))));
      }
    };
  }

  static Map<String, String> firstOf(Map<String, List<String>> parameters) {
    Map<String, String> first = new LinkedHashMap<>();
    parameters.forEach(
        (name, values) -> values.stream().findFirst().ifPresent(value -> first.put(name, value)));
    return first;
  }

  private static void send(Context context, String html) {
    context
        .header("Content-Security-Policy", POLICY)
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store")
        .contentType("text/html; charset=utf-8")
        .result(html.getBytes(UTF_8));
  }
}
