package io.shardwatch.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.Notification;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.rules.Severity;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A receiver of alerts. The URL and the headers may be secrets, so neither is ever shown.
 *
 * @param withKeyValues whether the receiver may see key values
 * @param least alerts that stay below it are not sent
 */
public record Webhook(URI url, Map<String, String> headers, boolean withKeyValues, Severity least) {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();

  public Webhook {
    try {
      HttpRequest.Builder trial = HttpRequest.newBuilder(url);
      headers.forEach(trial::header);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "webhook must be an http or https URL, and each webhook-header a valid NAME=VALUE", e);
    }
  }

  /** The same on every attempt, so that a receiver can drop repeats. */
  static String deliveryId(JsonNode alert) {
    return UUID.nameUUIDFromBytes(
            String.join(
                    "\n",
                    alert.path("id").asText(),
                    alert.path("change").asText(),
                    alert.path("at").asText())
                .getBytes(UTF_8))
        .toString();
  }

  Answer deliver(ObjectNode alert) throws InterruptedException {
    String id = deliveryId(alert);
    ObjectNode body = Notification.forAWebhook(alert).put("deliveryId", id);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", id)
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    headers.forEach(request::setHeader);
    // A request's own time-out ends with the headers, and a receiver may stall in its body.
    CompletableFuture<HttpResponse<Void>> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
    try {
      return Answer.of(response.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).statusCode());
    } catch (TimeoutException e) {
      return new Answer(Answer.Kind.UNAVAILABLE, "no answer in " + TIMEOUT.toSeconds() + " s");
    } catch (ExecutionException e) {
      return new Answer(
          Answer.Kind.UNAVAILABLE, requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
    } finally {
      response.cancel(true);
    }
  }

  @Override
  public String toString() {
    return "the webhook";
  }
}
