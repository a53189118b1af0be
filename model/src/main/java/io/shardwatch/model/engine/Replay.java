package io.shardwatch.model.engine;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The fold and the judge wired straight together, for one ordered input and no broker. */
public final class Replay {
  private final List<Alert> alerts = new ArrayList<>();
  private final Judge judge;
  private final Fold fold;
  private long frontier;
  private long offset;

  public Replay(Catalog catalog, Scope scope, RuleSettings settings) {
    this(catalog, scope, settings, summary -> {});
  }

  /**
   * @param listener also gets every summary
   */
  public Replay(Catalog catalog, Scope scope, RuleSettings settings, Consumer<Summary> listener) {
    judge = new Judge(settings, catalog, scope, Shelves.onHeap(), alerts::add);
    fold =
        new Fold(
            "replay",
            catalog,
            scope,
            settings.sketchHoldSeconds(),
            Shelves.onHeap(),
            listener.andThen(this::forward));
  }

  public void accept(FeedRecord record) {
    fold.accept(record, offset++);
  }

  public Status finish() {
    fold.finish();
    judge.finish(frontier);
    return status();
  }

  /** As of the last slice judged. */
  public Status status() {
    return judge.status();
  }

  public JudgeView view() {
    return judge.view();
  }

  /** Every firing, update and resolution so far, in order. */
  public List<Alert> alerts() {
    return List.copyOf(alerts);
  }

  /** Hands the judge a summary, as the fold does. */
  public void forward(Summary summary) {
    judge.accept(summary);
    if (summary instanceof Summary.Mark mark) {
      frontier = mark.frontier();
      judge.advanceFully(frontier);
    }
  }
}
