package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClients;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two real mongos, of which one has few connections to give. */
@Tag("full")
class RoutersIT {
  private static final int MAX_CONNECTIONS = 150;
  private static final String ORDERS = "routers.orders";

  @TempDir Path directory;
  private RealCluster cluster;

  @AfterEach
  void stop() throws Exception {
    cluster.kill("second");
    cluster.kill("third");
    cluster.client().getDatabase("routers").drop();
  }

  @Test
  void aFloodOnOneRouterRaisesTheAlertAndTheScatterShareIsWhatWasSent() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'routers', primaryShard: 'shard0'}");
    cluster.shardInThousands(ORDERS, "t");
    String second = startRouter("second");
    String third = startRouter("third");
    List<Socket> flood = new ArrayList<>();
    try (var watch =
            new Launched(
                directory, "watch", cluster.uri() + ',' + second, "--port=0", "--include=routers");
        var client = MongoClients.create("mongodb://root:" + RealCluster.PASSWORD + '@' + second);
        var reads =
            new Load(
                () ->
                    IntStream.range(0, 40)
                        .forEach(
                            i ->
                                client
                                    .getDatabase("routers")
                                    .getCollection("orders")
                                    .find(new Document(i % 4 == 0 ? "other" : "t", i))
                                    .first()))) {
      watch.eventually(
          180,
          () ->
              assertThat(routerAt(watch, second).path("operationsPerSecond").asDouble())
                  .isPositive());
      int open = routerAt(watch, second).path("connections").asInt();
      while (open + flood.size() < 0.87 * MAX_CONNECTIONS) {
        flood.add(new Socket(second.split(":")[0], portOf(second)));
      }
      watch.eventually(
          300,
          () ->
              assertThat(watch.firing())
                  .singleElement()
                  .asString()
                  .matches("router_overload/.*:" + portOf(second)));

      JsonNode routers = watch.json("/api/capacity").path("routers");
      System.out.println(routers + " " + watch.json("/api/alerts").at("/0/summary"));
      assertThat(routerAt(watch, second).path("connectionLimit").asInt())
          .isEqualTo(MAX_CONNECTIONS);
      assertThat(routerAt(watch, second).path("scatterShare").asDouble())
          .isCloseTo(0.25, within(0.02));
      assertThat(routers.path("watched")).hasSize(2);
      assertThat(routers.path("unwatched"))
          .map(JsonNode::asText)
          .singleElement()
          .asString()
          .endsWith(":" + portOf(third));
      assertThat(watch.get("/metrics"))
          .containsPattern("shardwatch_alert_firing.*router=\"[^\"]*:" + portOf(second));
    } finally {
      for (Socket socket : flood) {
        socket.close();
      }
    }
  }

  /** Returns its address. */
  private String startRouter(String name) throws Exception {
    cluster.startRouter(name, "--maxConns=" + MAX_CONNECTIONS);
    String address = new ConnectionString(cluster.uriOf(name, null, null)).getHosts().get(0);
    try (var client = MongoClients.create("mongodb://" + address)) {
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .until(
              () ->
                  client
                      .getDatabase("admin")
                      .runCommand(new Document("ping", 1))
                      .containsKey("ok"));
    }
    return address;
  }

  private static JsonNode routerAt(Launched watch, String address) throws Exception {
    HttpResponse<String> status = Http.send("GET", watch.url() + "/api/status");
    return Cli.parse(status.body())
        .at("/routers/watched")
        .propertyStream()
        .filter(router -> router.getKey().endsWith(":" + portOf(address)))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static int portOf(String address) {
    return Integer.parseInt(address.split(":")[1]);
  }
}
