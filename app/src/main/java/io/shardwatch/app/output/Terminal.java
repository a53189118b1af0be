package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.support.Logs;
import io.shardwatch.explain.Notification;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.streams.PublishedAlert;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Alerts go to standard output, and progress to standard error.
 *
 * @param showKeyValues false where the output is likely to end up in a log
 */
public record Terminal(
    PrintWriter out, PrintWriter err, boolean showKeyValues, Style style, AlertText text) {

  /** The first has plans and a status line. The others have one line for each event. */
  public enum Style {
    TERMINAL,
    TEXT,
    JSON
  }

  private static final List<String> LOGGED =
      List.of(
          "at",
          "id",
          "kind",
          "change",
          "severity",
          "incident",
          "shard",
          "namespace",
          "cause",
          "figures",
          "url");
  private static final int SHARDS_SHOWN = 4;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  public static Terminal of(CommandSpec command, boolean showKeyValues) {
    return new Terminal(
        command.commandLine().getOut(),
        command.commandLine().getErr(),
        showKeyValues,
        Style.TERMINAL,
        new AlertText());
  }

  /**
   * Java cannot tell, so the launcher says.
   *
   * @param stream {@code out} or {@code err}
   */
  public static boolean isATerminal(String stream) {
    return System.getProperty("shardwatch.terminals", "").contains(stream);
  }

  public void note(String line) {
    err.println(
        style == Style.JSON ? Logs.line(Instant.now(), "info", line) : ShellSyntax.printable(line));
  }

  public void alert(PublishedAlert alert) {
    ObjectNode json = alert.json(showKeyValues);
    out.println(
        switch (style) {
          case TERMINAL -> text.of(json);
          case TEXT -> AlertText.line(json);
          case JSON ->
              json.deepCopy()
                  .retain(LOGGED)
                  .put("level", "info")
                  .put("message", Notification.sentencesOf(json));
        });
  }

  /** In a log, only when the state has changed. */
  public void status(Health before, Health health) {
    if (style == Style.TERMINAL) {
      status(health);
    } else if (!stateOf(before).equals(stateOf(health))) {
      note(
          (style == Style.JSON ? "" : Instant.now().truncatedTo(ChronoUnit.SECONDS) + " ")
              + "State: "
              + String.join(", ", stateOf(health))
              + '.');
    }
  }

  private static List<String> stateOf(Health health) {
    List<String> parts = new ArrayList<>(List.of(health.state().replace('_', ' ')));
    if (!health.silentShards().isEmpty()) {
      parts.add("no primary on " + String.join(", ", health.silentShards()));
    }
    return parts;
  }

  public void status(Health health) {
    Status status = health.status();
    List<String> parts = stateOf(health);
    if (status != null && status.time() > 0) {
      parts.add(rates(status.shards()));
      parts.add(LoadText.busiest(status.load()));
      heaviestValue(status).ifPresent(parts::add);
      status.keys().stream()
          .filter(
              key -> key.direction() == Direction.RISING || key.direction() == Direction.FALLING)
          .limit(2)
          .forEach(key -> parts.add(key.namespace() + " " + Labels.of(key.direction())));
      parts.add(status.firing().size() + " firing");
      if (status.untrackedWrites() > 0) {
        parts.add("over the collection limit");
      }
    }
    note(
        TIME.format(
                status == null || status.time() == 0
                    ? Instant.now()
                    : Instant.ofEpochSecond(status.time()))
            + " "
            + String.join(" | ", parts));
  }

  private static String rates(List<Status.ShardRate> shards) {
    String busiest =
        shards.stream()
            .sorted(Comparator.comparingDouble(shard -> -shard.rate()))
            .limit(SHARDS_SHOWN)
            .sorted(Comparator.comparing(Status.ShardRate::shard))
            .map(shard -> shard.shard() + " " + Figures.amount(shard.rate()) + "/s")
            .collect(Collectors.joining(" "));
    return shards.size() > SHARDS_SHOWN
        ? busiest + " and " + (shards.size() - SHARDS_SHOWN) + " cooler"
        : busiest;
  }

  private Optional<String> heaviestValue(Status status) {
    return status.keys().stream()
        .max(
            Comparator.comparingDouble(
                key -> key.profile().heaviest().share() * key.profile().rate()))
        .map(
            key -> {
              KeyProfile.TopValue top = key.profile().heaviest();
              return key.namespace()
                  + " "
                  + (showKeyValues ? key.profile().pattern().describe(top.key()) : "top value")
                  + " "
                  + Figures.percent(top.share());
            });
  }
}
