package io.shardwatch.app.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.shardwatch.app.console.Address;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.query.NotFound;
import io.shardwatch.app.query.ReviewRequest;
import io.shardwatch.app.support.Failure;
import io.shardwatch.explain.Json;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Labels;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Asks a running monitor. */
final class MonitorClient {
  private static final int BAD_REQUEST = 400;
  private static final int NOT_FOUND = 404;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int MAX_ATTEMPTS = 30;
  private static final Duration WHILE_BUSY = Duration.ofSeconds(2);

  @Option(
      names = "--monitor",
      paramLabel = "URL",
      description = "The running monitor. Default: this machine, on --port.")
  private @Nullable URI url;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      defaultValue = "9464",
      description = "Its port on this machine.")
  private int port;

  @Option(names = "--token", paramLabel = "SECRET", description = "Its token, if it has one.")
  private @Nullable String token;

  String review(String namespace, ReviewRequest review, ReportFormat format)
      throws InterruptedException {
    return ask(
        "POST",
        new Address("api/review", Map.of("format", Labels.of(format), "ns", namespace)),
        new ObjectMapper().valueToTree(review).toString());
  }

  /** Those of the flags that were given. */
  static Map<String, String> flagsOf(CommandSpec command, List<String> names) {
    Map<String, String> flags = new TreeMap<>();
    names.forEach(
        name -> flags.compute(name, (same, none) -> command.findOption("--" + name).getValue()));
    return flags;
  }

  String script(String namespace) throws InterruptedException {
    return ask("GET", new Address("api/plan", Map.of("ns", namespace)), "");
  }

  /** Returns the id of the plan. */
  String abandon(String namespace) throws InterruptedException {
    return Json.parse(ask("POST", new Address("api/plan/abandon", Map.of("ns", namespace)), ""))
        .path("abandoned")
        .asText();
  }

  String ask(String method, Address address, String body) throws InterruptedException {
    String base = url == null ? "http://127.0.0.1:" + port : url.toString().replaceAll("/+$", "");
    HttpResponse<String> response;
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(base + '/' + address.href()))
              .timeout(Duration.ofMinutes(1))
              .method(method, HttpRequest.BodyPublishers.ofString(body));
      if (token != null) {
        request.header(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString((':' + token).getBytes(UTF_8)));
      }
      response = sendUntilTaken(request.build());
    } catch (IOException | IllegalArgumentException e) {
      throw new Failure(
          "no monitor answers at "
              + base
              + "; start watch, give its --monitor URL, or work without one: see --help",
          e);
    }
    if (response.statusCode() == BAD_REQUEST) {
      throw new BadInputException(response.body());
    }
    if (response.statusCode() == NOT_FOUND) {
      throw new NotFound(response.body());
    }
    if (response.statusCode() / 100 != 2) {
      throw new Failure(
          "the monitor at " + base + " answered " + response.statusCode() + ": " + response.body());
    }
    return response.body();
  }

  private static HttpResponse<String> sendUntilTaken(HttpRequest request)
      throws IOException, InterruptedException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (int attempt = 1; ; attempt++) {
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() != TOO_MANY_REQUESTS || attempt == MAX_ATTEMPTS) {
        return response;
      }
      Thread.sleep(WHILE_BUSY.toMillis());
    }
  }
}
