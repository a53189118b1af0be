package io.shardwatch.app.settings;

import io.shardwatch.app.http.HttpServer;
import io.shardwatch.model.BadInputException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where metrics and the API are served. */
public final class HttpOptions {
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      defaultValue = "9464",
      description = "Serves /metrics, /health and /api. 0 picks a free port.")
  private int port;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description = "The address to listen on.")
  private InetAddress bind;

  @Option(
      names = "--token",
      paramLabel = "SECRET",
      description =
          "Guards whatever shows key values. Without one, that is served on loopback only.")
  private @Nullable String token;

  public HttpServer.Address address() {
    if (port < 0 || port > MAX_PORT) {
      throw new BadInputException("port must be from 0 to " + MAX_PORT + ", not " + port);
    }
    return new HttpServer.Address(bind, port, token == null || token.isBlank() ? null : token);
  }
}
