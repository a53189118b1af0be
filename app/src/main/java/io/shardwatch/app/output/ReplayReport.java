package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.ClusterText;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.summary.fold.ShardCounts;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The readable result of a replay. */
public final class ReplayReport {
  private static final int TOP_VALUES_SHOWN = 3;

  private final PrintWriter out;

  public ReplayReport(PrintWriter out) {
    this.out = out;
  }

  public void print(Status status, List<ObjectNode> alerts, boolean partial) {
    EventCounts events = status.events();
    line(
        "Read %s: %s counted, %s duplicate, %s rejected, %s unrouted, %s ignored."
            .formatted(
                Figures.plural(events.read(), "event"),
                count(events.counted()),
                count(events.skipped().duplicates()),
                count(events.skipped().rejected()),
                count(events.unrouted()),
                count(events.skipped().ignored())));
    Status.Gaps gaps = status.gaps();
    if (gaps.count() > 0) {
      line(
          "The feed has %s, which nothing is known of. The last is from %s to %s."
              .formatted(
                  Figures.plural(gaps.count(), "gap"),
                  Instant.ofEpochSecond(gaps.lastFrom()),
                  Instant.ofEpochSecond(gaps.lastUntil())));
    }
    heading(
        partial ? "Writes by shard (partial: some namespaces are left out)" : "Writes by shard");
    int width = status.writes().keySet().stream().mapToInt(String::length).max().orElse(1);
    status
        .writes()
        .forEach(
            (namespace, counts) ->
                line(
                    "  "
                        + namespace
                        + " ".repeat(width + 2 - namespace.length())
                        + shares(counts)));
    if (status.state() != Status.State.WARMING_UP) {
      heading("Peak writes/s, a guide for --capacity");
      line(
          "  "
              + status.shards().stream()
                  .map(shard -> shard.shard() + " " + Figures.amount(shard.peak()))
                  .collect(Collectors.joining("  ")));
    }
    if (!status.headroom().isEmpty()) {
      heading("Capacity");
      status.headroom().forEach(room -> line("  " + ClusterText.of(room)));
    }
    if (status.load().polled().pollerUp()) {
      heading("Other load, over the last window");
      line("  " + LoadText.busiest(status.load()));
    }
    if (!status.keys().isEmpty()) {
      heading("Shard keys, over the last window");
      status.keys().forEach(this::printKey);
    }
    heading("Alerts");
    alerts.stream().map(new AlertText()::of).forEach(out::println);
    if (alerts.isEmpty()) {
      line("  None fired." + caveat(status));
    }
  }

  private void printKey(KeyStatus key) {
    KeyProfile profile = key.profile();
    line(
        "  %s %s: %s in %s, direction %s%s"
            .formatted(
                key.namespace(),
                profile.pattern(),
                Figures.plural(profile.wholeKey().distinct(), "value"),
                Figures.plural(profile.writes(), "write"),
                Labels.of(key.direction()),
                key.judged() ? "" : ", too few writes to judge"));
    for (KeyProfile.Level level : profile.levels()) {
      level.top().stream()
          .limit(TOP_VALUES_SHOWN)
          .filter(value -> value.share() >= 0.01)
          .forEach(
              value ->
                  line(
                      "    %5s  %s"
                          .formatted(
                              Figures.percent(value.share()),
                              profile.pattern().describe(value.key()))));
    }
  }

  private static String shares(ShardCounts counts) {
    Stream<String> shards =
        counts.byShard().keySet().stream()
            .map(
                shard ->
                    "%s %s (%s)"
                        .formatted(
                            shard,
                            count(counts.on(shard)),
                            Figures.percent((double) counts.on(shard) / counts.routed())));
    return Stream.concat(
            shards,
            counts.unrouted() == 0
                ? Stream.empty()
                : Stream.of("unrouted " + count(counts.unrouted())))
        .collect(Collectors.joining("  "));
  }

  private static String caveat(Status status) {
    return switch (status.state()) {
      case WARMING_UP -> " The recording is too short for a verdict.";
      case TOO_FEW_WRITES -> " At the end, no shard took enough writes to be called hot.";
      case WRITES_MISSING -> " Many writes were unrouted or rejected, so that proves little.";
      case WRITES_LATE -> " Many writes came late, so that proves little.";
      case WATCHING -> "";
    };
  }

  private static String count(long value) {
    return Figures.count((double) value);
  }

  private void heading(String title) {
    out.println();
    out.println(title);
  }

  private void line(String text) {
    out.println(ShellSyntax.printable(text));
  }
}
