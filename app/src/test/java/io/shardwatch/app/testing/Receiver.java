package io.shardwatch.app.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A local webhook receiver that refuses its first few requests. */
public final class Receiver implements AutoCloseable {
  public record Request(JsonNode body, String authorization, boolean accepted) {}

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final List<Request> requests = new CopyOnWriteArrayList<>();

  public Receiver(int refusals) throws IOException {
    server.createContext(
        "/",
        exchange -> {
          boolean accepted = requests.size() >= refusals;
          requests.add(
              new Request(
                  Cli.JSON.readTree(exchange.getRequestBody()),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  accepted));
          exchange.sendResponseHeaders(accepted ? 204 : 503, -1);
          exchange.close();
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/alerts";
  }

  public List<Request> requests() {
    return requests;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
