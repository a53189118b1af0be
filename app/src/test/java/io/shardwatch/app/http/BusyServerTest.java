package io.shardwatch.app.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.support.Failure;
import io.shardwatch.app.testing.FixedView;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Statuses;
import io.shardwatch.streams.StoredJudge;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BusyServerTest {
  private static final int REQUESTS = 150;
  private static final int TAKEN = 1 + ReviewDesk.MAX_WAITING;

  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private final AtomicInteger started = new AtomicInteger();

  private final FixedView slow =
      new FixedView() {
        @Override
        public <T> T ask(Function<StoredJudge, T> read) {
          started.incrementAndGet();
          gate.join();
          throw new Failure(STARTING);
        }
      }.show(Statuses.at(6000));

  @Test
  void oneReviewRunsAFewWaitAndTheRestAreToldToComeBack() throws Exception {
    var address = new HttpServer.Address(InetAddress.getLoopbackAddress(), 0, null, null, false);
    try (var metrics = new Metrics(slow, false);
        var server = new HttpServer(address, slow, metrics)) {
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      List<CompletableFuture<HttpResponse<String>>> answers =
          IntStream.range(0, REQUESTS)
              .mapToObj(i -> (i % 2 == 0 ? "/api/review" : "/collection") + "?ns=a.b&key=k" + i)
              .map(path -> HttpRequest.newBuilder(URI.create(server.url() + path)).build())
              .map(request -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
              .toList();
      try {
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    answers.stream().filter(CompletableFuture::isDone).count() >= REQUESTS - TAKEN);
        assertThat(started).hasValue(1);
        assertThat(Http.get(server.url() + "/metrics")).contains("shardwatch_state");
      } finally {
        gate.complete(null);
      }

      assertThat(answers)
          .map(CompletableFuture::join)
          .filteredOn(answer -> answer.statusCode() == 429)
          .hasSize(REQUESTS - TAKEN)
          .allMatch(answer -> answer.headers().firstValue("Retry-After").isPresent());
      assertThat(started).hasValue(TAKEN);
    }
  }
}
