package io.shardwatch.model.rules.forecast;

import java.util.ArrayList;
import java.util.List;

/** One shard's history as a share of one line, so that 1 is hot. */
public final class Pressure {
  private static final long THREE_MINUTES = 180;

  private final LoadHistory history;
  private final Line line;
  private final LongView view;
  private final Track minutes;

  Pressure(LoadHistory history, Line line, LongView view) {
    this.history = history;
    this.line = line;
    this.view = view;
    minutes = view.habit().removedFrom(history.minutes().pressureOn(line)).withoutHoles();
  }

  LoadHistory history() {
    return history;
  }

  Line line() {
    return line;
  }

  LongView view() {
    return view;
  }

  /** Without the habit, and with no holes. */
  Track minutes() {
    return minutes;
  }

  /** The same at any of the lengths at which rises are sought. */
  Track levelsBy(long bucketSeconds) {
    return bucketSeconds <= THREE_MINUTES
        ? minutes.coarsened(bucketSeconds)
        : view.levelsBy(bucketSeconds);
  }

  /** At bucket lengths from a minute to three days, and in the daily peaks. */
  List<Rise> rises() {
    List<Rise> rises = new ArrayList<>();
    Rise.in(minutes, false).ifPresent(rises::add);
    Rise.in(levelsBy(THREE_MINUTES), false).ifPresent(rises::add);
    rises.addAll(view.rises());
    return rises;
  }
}
