package io.shardwatch.app.settings;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.http.HttpServer;
import io.shardwatch.app.monitor.Monitor;
import io.shardwatch.app.notify.Webhook;
import io.shardwatch.app.output.AlertText;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.support.Logs;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.rules.Severity;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Where a long-running command shows and sends what it finds. */
public final class OutputOptions {
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      defaultValue = "9464",
      description = "Serves the pages, /metrics, /health and /api. 0 picks a free port.")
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

  @Option(
      names = "--external-url",
      paramLabel = "URL",
      description =
          "Where people reach this monitor, for links in alerts. Default: its own address.")
  private @Nullable String externalUrl;

  @Option(
      names = "--metric-key-values",
      description =
          "Label the top values' metrics with the values. /metrics then needs the token too.")
  private boolean metricKeyValues;

  @Option(names = "--webhook", paramLabel = "URL", description = "POST each alert here as JSON.")
  private @Nullable String webhook;

  @Option(
      names = "--webhook-header",
      paramLabel = "NAME=VALUE",
      description = "A header for the webhook, such as Authorization.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private Map<String, String> webhookHeaders = new LinkedHashMap<>();

  @Option(names = "--webhook-key-values", description = "Let the webhook see key values.")
  private boolean webhookKeyValues;

  @Option(
      names = "--webhook-severity",
      paramLabel = "info|warning|critical",
      description = "The least severity that the webhook hears of.")
  private Severity webhookSeverity = Severity.INFO;

  @Option(
      names = "--log-format",
      paramLabel = "terminal|text|json",
      description = "Default: terminal in one, and otherwise text, with a line for each event.")
  private Terminal.@Nullable Style logFormat;

  @Option(
      names = "--log-key-values",
      description = "Print key values even when the output is not a terminal.")
  private boolean logKeyValues;

  /** A monitor's output is a log, unless all of it goes to a terminal. */
  public Terminal terminal(CommandSpec command) {
    return terminal(command, Terminal.isATerminal("out") && Terminal.isATerminal("err"));
  }

  public Terminal terminal(CommandSpec command, boolean watched) {
    Terminal.Style style =
        requireNonNullElse(logFormat, watched ? Terminal.Style.TERMINAL : Terminal.Style.TEXT);
    if (style == Terminal.Style.JSON) {
      Logs.asJson();
    }
    return new Terminal(
        command.commandLine().getOut(),
        command.commandLine().getErr(),
        logKeyValues || watched,
        style,
        new AlertText());
  }

  public Monitor.Outputs outputs() {
    if (port < 0 || port > MAX_PORT) {
      throw new BadInputException("port must be from 0 to " + MAX_PORT + ", not " + port);
    }
    var address =
        new HttpServer.Address(
            bind,
            port,
            token == null || token.isBlank() ? null : token,
            externalUrl == null ? null : url("external-url", externalUrl.replaceAll("/+$", "")),
            metricKeyValues);
    return new Monitor.Outputs(
        address,
        webhook == null
            ? null
            : new Webhook(
                url("webhook", webhook),
                Map.copyOf(webhookHeaders),
                webhookKeyValues,
                webhookSeverity));
  }

  /** The message leaves the URL out, since it may hold a secret. */
  private static URI url(String name, String text) {
    try {
      var url = new URI(text.strip());
      if (url.getHost() == null
          || url.getUserInfo() != null
          || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
        throw new URISyntaxException("", "no web address");
      }
      return url;
    } catch (URISyntaxException e) {
      throw new BadInputException(
          name
              + " must be an http or https URL without a user name; credentials go in"
              + " webhook-header",
          e);
    }
  }
}
