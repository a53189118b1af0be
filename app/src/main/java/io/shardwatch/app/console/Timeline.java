package io.shardwatch.app.console;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.explain.ActivityText;
import io.shardwatch.explain.MetricText;
import io.shardwatch.explain.MuteText;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.engine.JudgeView;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Mute;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What changed in an incident, oldest first.
 *
 * @param omitted how many changes are no longer kept
 * @param marks the turning points, for its chart: their names by epoch second
 */
public record Timeline(List<Entry> entries, int omitted, Map<Long, String> marks) {

  /** One change. */
  public record Entry(long second, String at, Badge badge, String text) {}

  static Timeline of(Incident incident, JudgeView judge, long now, Times times) {
    // Alerts that share a plan each tell of its progress, which is one piece of news.
    Set<Entry> entries = new LinkedHashSet<>();
    Map<String, PlanState> told = new HashMap<>();
    Map<String, Incident.Event> latest = new HashMap<>();
    Map<String, Long> firsts = new LinkedHashMap<>(Map.of("Opened", incident.since()));
    for (Incident.Event event : incident.timeline()) {
      String at = times.second(event.at());
      Incident.Event before = latest.put(event.kind() + event.subject(), event);
      ofAlert(event, before, at).ifPresent(entries::add);
      PlanState progress = event.progress();
      if (progress != null
          && event.change() != Alert.Change.RESOLVED
          && told.put(event.plan(), progress) != progress) {
        entries.add(
            new Entry(
                event.at(),
                at,
                new Badge(Badge.Tone.PLAIN, "Plan"),
                ofPlan(progress, told.size() == 1)));
      }
      if (event.kind() == AlertKind.HOT_SHARD) {
        firsts.putIfAbsent("Hot", event.at());
      }
      if (progress == PlanState.UNDER_WAY
          || progress == PlanState.STALLED
          || progress == PlanState.DONE) {
        firsts.putIfAbsent("Plan applied", event.at());
      }
    }
    Optional.ofNullable(incident.endedAt()).ifPresent(end -> firsts.put("Ended", end));
    Map<Long, String> marks = new TreeMap<>();
    firsts.forEach((name, at) -> marks.put(at, name));
    for (Mute mute : judge.mutes()) {
      if (mute.overlaps(incident.since(), requireNonNullElse(incident.endedAt(), now))
          && incident.alerts().stream().anyMatch(alert -> mute.covers(alert.finding()))) {
        entries.add(
            new Entry(
                mute.from(),
                times.second(mute.from()),
                new Badge(Badge.Tone.PLAIN, "Mute"),
                new MuteText(mute).sentence()));
      }
    }
    judge
        .activityAround(incident)
        .forEach(
            episode ->
                entries.add(
                    new Entry(
                        episode.from(),
                        times.second(episode.from()),
                        new Badge(
                            episode.failures() > 0 ? Badge.Tone.WARNING : Badge.Tone.PLAIN,
                            "MongoDB"),
                        new ActivityText(episode, now).sentences())));
    return new Timeline(
        entries.stream().sorted(Comparator.comparingLong(Entry::second)).toList(),
        incident.omitted(),
        marks);
  }

  private static Optional<Entry> ofAlert(
      Incident.Event event, Incident.@Nullable Event before, String at) {
    String title = Words.titleOf(event.kind(), event.subject(), event.metric());
    Double rate = event.rate();
    String load = rate == null ? "." : " at " + new MetricText(event.metric()).rate(rate) + '.';
    Outcome.Reason reason = event.reason();
    if (reason != null) {
      return Optional.of(new Entry(event.at(), at, Badge.of(reason), title + " resolved" + load));
    }
    String news;
    if (before == null || event.change() == Alert.Change.FIRED) {
      news = "fired";
    } else if (before.severity() != event.severity()) {
      news =
          (event.severity().compareTo(before.severity()) > 0 ? "rose to " : "fell to ")
              + Labels.of(event.severity());
    } else if (before.metric() != event.metric()) {
      news = "changed its metric from " + Words.of(before.metric());
    } else if (event.cause() != null && before.cause() != event.cause()) {
      news = "changed its cause to " + Labels.of(event.cause());
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new Entry(event.at(), at, Badge.of(event.severity()), title + " " + news + load));
  }

  private static String ofPlan(PlanState progress, boolean first) {
    return switch (progress) {
      case NOT_STARTED -> first ? "Advice was published." : "New advice was published.";
      case UNDER_WAY -> "The plan started.";
      case DONE -> "The plan was carried out.";
      case STALLED -> "The plan stalled.";
      case ABANDONED -> "The plan was given up.";
      case ENDED -> "The plan ended.";
    };
  }
}
