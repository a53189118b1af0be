package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.javalin.Javalin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessGuardTest {

  @ParameterizedTest
  @CsvSource({
    "true,,/api/alerts,localhost:9464,,200",
    "true,,/api/alerts,[::1],,200",
    "true,,/api/alerts,localhost.example,,403",
    "true,t0ken,/api/alerts,localhost,,401",
    "false,,/api/alerts,monitor.example,,403",
    "false,,/metrics,monitor.example,,200",
    "false,t0ken,/api/alerts,monitor.example,Bearer wrong,401",
    "false,t0ken,/api/incidents,monitor.example,,401",
    "false,t0ken,/api/alerts,monitor.example,Basic !,401",
    "false,t0ken,/api/alerts,monitor.example,Bearer t0ken,200",
    "false,t0ken,/api/alerts,monitor.example,Basic bWU6dDBrZW4=,200"
  })
  void keyValuesNeedLoopbackOrTheToken(
      boolean loopback, String token, String path, String host, String authorization, int status)
      throws IOException {
    var guard =
        new AccessGuard(
            new HttpServer.Address(
                InetAddress.getByName(loopback ? "127.0.0.1" : "0.0.0.0"), 0, token, null, false));
    Javalin server =
        Javalin.create(
                config -> config.routes.before(guard).get("/*", context -> context.result("ok")))
            .start("127.0.0.1", 0);
    try (var socket = new Socket("127.0.0.1", server.port())) {
      socket
          .getOutputStream()
          .write(
              ("GET "
                      + path
                      + " HTTP/1.0\r\nHost: "
                      + host
                      + (authorization == null ? "" : "\r\nAuthorization: " + authorization)
                      + "\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .containsPattern("^HTTP/1.. " + status);
    } finally {
      server.stop();
    }
  }
}
