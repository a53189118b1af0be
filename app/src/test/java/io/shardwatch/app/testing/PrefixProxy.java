package io.shardwatch.app.testing;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;

/** A reverse proxy on another loopback address, which serves a monitor under a path. */
public final class PrefixProxy implements AutoCloseable {
  private static final String PREFIX = "/tools/monitor";

  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.2", 0), 0);
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public PrefixProxy(String monitor) throws IOException {
    server.createContext(
        PREFIX + '/',
        exchange -> {
          HttpRequest.Builder request =
              HttpRequest.newBuilder(
                      URI.create(
                          monitor + exchange.getRequestURI().toString().substring(PREFIX.length())))
                  .method(
                      exchange.getRequestMethod(),
                      HttpRequest.BodyPublishers.ofByteArray(
                          exchange.getRequestBody().readAllBytes()));
          for (String name : List.of("Authorization", "Content-Type", "Origin", "Sec-Fetch-Site")) {
            Optional.ofNullable(exchange.getRequestHeaders().getFirst(name))
                .ifPresent(value -> request.header(name, value));
          }
          HttpResponse<byte[]> response =
              client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
          for (String name :
              List.of("Content-Type", "Content-Security-Policy", "Location", "WWW-Authenticate")) {
            response
                .headers()
                .firstValue(name)
                .ifPresent(value -> exchange.getResponseHeaders().add(name, value));
          }
          exchange.sendResponseHeaders(response.statusCode(), 0);
          exchange.getResponseBody().write(response.body());
          exchange.close();
        });
    server.start();
  }

  /** With the token as the password. */
  public String url(String token) {
    return "http://user:%s@127.0.0.2:%d%s/".formatted(token, server.getAddress().getPort(), PREFIX);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
