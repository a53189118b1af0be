package io.shardwatch.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real Prometheus and Alertmanager with the shipped files, and the receiver that they notify. */
public final class Alerting implements AutoCloseable {
  private final Receiver receiver = new Receiver(0);
  private final String manager = "127.0.0.1:" + Tools.freePort();
  private final String server = "127.0.0.1:" + Tools.freePort();
  private final Program alertmanager;
  private final Program prometheus;

  /**
   * @param ports of the monitors to scrape
   */
  public Alerting(Path directory, int... ports) throws IOException {
    Path routes =
        Shipped.adapted(
            "grafana/alertmanager/alertmanager.yml",
            directory,
            "http://host.docker.internal:8080/alerts",
            receiver.url(),
            "group_wait: 30s",
            "group_wait: 2s",
            "group_interval: 5m",
            "group_interval: 2s");
    alertmanager =
        new Program(
            Program.command(
                Tools.fromDebian("prometheus-alertmanager", "prometheus-alertmanager"),
                "--config.file=" + routes,
                "--storage.path=" + directory.resolve("alertmanager"),
                "--web.listen-address=" + manager,
                "--cluster.listen-address="));
    Shipped.adapted("grafana/prometheus/rules.yml", directory);
    Path config =
        Shipped.adapted(
            "grafana/prometheus/prometheus.yml",
            directory,
            "alertmanager:9093",
            manager,
            "shardwatch:9464",
            IntStream.of(ports)
                .mapToObj(port -> "127.0.0.1:" + port)
                .collect(Collectors.joining("\", \"")),
            "10s",
            "2s");
    prometheus =
        new Program(
            Program.command(
                Tools.fromDebian("prometheus", "prometheus"),
                "--config.file=" + config,
                "--storage.tsdb.path=" + directory.resolve("prometheus"),
                "--web.listen-address=" + server));
  }

  /** A dashboard's query, with its variables filled in. */
  public static String filledIn(String query, String cluster, String namespace) {
    return query
        .replace("$cluster", cluster)
        .replace("$shard", ".*")
        .replace("$namespace", namespace)
        .replace("$__rate_interval", "1m");
  }

  /** An alert's cluster and name. */
  public static String describe(JsonNode labels) {
    return labels.path("cluster").asText() + " " + labels.path("alertname").asText();
  }

  /**
   * @param time empty for the present
   */
  public JsonNode query(String query, String time) throws Exception {
    String parameters = "time=" + time + "&query=" + URLEncoder.encode(query, UTF_8);
    return Cli.parse(Http.get("http://" + server + "/api/v1/query?" + parameters))
        .at("/data/result");
  }

  public JsonNode fromAlertmanager(String path) throws Exception {
    return Cli.parse(Http.get("http://" + manager + "/api/v2/" + path));
  }

  public List<String> notified() {
    return receiver.requests().stream()
        .flatMap(request -> request.body().path("alerts").valueStream())
        .map(alert -> describe(alert.path("labels")))
        .toList();
  }

  /** The Grafana rules whose query passes their threshold of zero. */
  public List<String> firingInGrafana(String cluster) throws Exception {
    List<String> firing = new ArrayList<>();
    for (var rule : Shipped.grafanaRules().entrySet()) {
      query(rule.getValue().at("/data/0/model/expr").asText(), "")
          .valueStream()
          .filter(
              series ->
                  series.at("/metric/cluster").asText().equals(cluster)
                      && series.at("/value/1").asDouble() > 0)
          .forEach(series -> firing.add(rule.getKey()));
    }
    return firing;
  }

  /** How many series each panel of the dashboards would draw. */
  public Map<String, Integer> seriesByPanel(String cluster, String namespace) throws Exception {
    Map<String, Integer> series = new TreeMap<>();
    for (String name : List.of("cluster", "collection")) {
      for (JsonNode panel : Shipped.dashboard(name).path("panels")) {
        for (JsonNode target : panel.path("targets")) {
          series.merge(
              name + ": " + panel.path("title").asText(),
              query(filledIn(target.path("expr").asText(), cluster, namespace), "").size(),
              Integer::sum);
        }
      }
    }
    return series;
  }

  @Override
  public void close() {
    prometheus.close();
    alertmanager.close();
    receiver.close();
  }
}
