package io.shardwatch.benchmarks.referee;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Story;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.bson.BsonInt32;
import org.jspecify.annotations.Nullable;

/** Plays a history to the real fold and judge, and notes all that they say. */
final class Playthrough {
  /** Midnight, UTC. */
  static final long START = 1_800_057_600;

  private static final int LOOK_EVERY_SECONDS = 30;
  private static final RuleSettings SETTINGS =
      RuleSettings.DEFAULT.with(ShardLimits.DEFAULT.withMinRate(Truth.MIN_HOT_RATE));

  /**
   * An alert as a user saw it.
   *
   * @param published whether it was sent as a change, and not looked up in the list of alerts
   */
  record Statement(long time, JsonNode alert, boolean published) {}

  private final History history;
  private final Story story;
  private final Truth truth;
  private final SplittableRandom random;
  private final Catalog catalog = new Catalog();
  private final Fold fold;
  private final ClusterReferee wholeCluster;
  private final List<Statement> statements = new ArrayList<>();
  private StoredState state = new StoredState();
  private Judge judge = newJudge();
  private @Nullable ScriptRun pasted;

  Playthrough(History history) {
    this.history = history;
    story = new Story(history.scenario(), START, history.seed());
    truth =
        new Truth(history, story.routing(), new Story(history.scenario(), START, history.seed()));
    random = new SplittableRandom(~history.seed());
    wholeCluster = new ClusterReferee(history, truth, catalog);
    fold = new Fold("feed", catalog, Scope.ALL, Shelves.onHeap(), this::forward);
    LongStream.range(0, History.SECONDS).forEach(this::play);
  }

  /** Null if no plan had steps. */
  @Nullable ScriptRun run() {
    return pasted;
  }

  Rulings ofTheWholeCluster() {
    return wholeCluster.rulings();
  }

  Truth truth() {
    return truth;
  }

  /** In order. */
  List<Statement> statements() {
    return statements;
  }

  private void play(long elapsed) {
    long now = START + elapsed;
    if (history.balancerMoves().contains(elapsed)) {
      moveSomeRange(now);
    }
    if (history.restarts().contains(elapsed)) {
      state = state.reopened();
      judge = newJudge();
    }
    if (pasted != null) {
      pasted.play(now, story, catalog);
    }
    Story.Second second = story.next(List::of);
    second.applyTo(catalog);
    truth.add(now, second.writes());
    if (now % Slices.SECONDS == 0) {
      wholeCluster.poll(now);
    }
    History.Outage outage = history.outage();
    if (outage != null && outage.covers(elapsed)) {
      return;
    }
    if (outage != null && outage.declared() && outage.until() == elapsed) {
      fold.accept(
          new FeedRecord.Gap(ClusterTime.of(START + outage.from(), 0), ClusterTime.of(now, 0)), 0);
    }
    second.writes().forEach(write -> fold.accept(write, 0));
  }

  private void forward(Summary summary) {
    wholeCluster.accept(summary);
    judge.accept(summary);
    while (summary instanceof Summary.Mark mark && judge.advance(mark.frontier())) {
      if (judge.time() % LOOK_EVERY_SECONDS == 0) {
        judge.status().firing().forEach(alert -> note(alert, false));
      }
    }
  }

  private Judge newJudge() {
    return new Judge(SETTINGS, catalog, Scope.ALL, state, alert -> note(alert, true));
  }

  private void note(Alert alert, boolean published) {
    if (alert.kind().isOfTheCluster()) {
      return;
    }
    Advice advice = alert.advice();
    if (pasted == null && advice != null && !advice.plan().steps().isEmpty()) {
      pasted =
          new ScriptRun(
              advice.plan(), story.time() + history.operator().delay(), history.operator());
    }
    JsonNode json = AlertJson.of(alert, "c").without(List.of("commands", "keyValues"));
    statements.add(new Statement(judge.time(), json, published));
  }

  /** An eighth of a shard's keys, within their zone. */
  private void moveSomeRange(long now) {
    String namespace = History.COLLECTIONS.get(random.nextInt(History.COLLECTIONS.size()));
    int home = random.nextInt(history.shards());
    int first =
        History.KEYS_PER_SHARD * home
            + random.nextInt(History.KEYS_PER_SHARD / 8, History.KEYS_PER_SHARD * 3 / 4);
    var range =
        new KeyRange(
            KeyValue.of(new BsonInt32(first)),
            KeyValue.of(new BsonInt32(first + History.KEYS_PER_SHARD / 8)));
    List<Integer> targets = history.peersIn(home);
    story.change(
        namespace,
        new Step.MoveRange(
            range,
            truth.layoutAt(namespace, now).placement().shardAt(range.min()),
            Scenario.shardName(targets.get(random.nextInt(targets.size())))));
  }
}
