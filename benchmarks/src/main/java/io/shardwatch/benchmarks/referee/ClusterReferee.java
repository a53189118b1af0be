package io.shardwatch.benchmarks.referee;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.ProjectionJson;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.engine.Judge;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.RouterPoll;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.plan.WhatIf;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.bson.BsonInt32;

/**
 * Checks what is said of the whole cluster, of its routers and of a what-if. It has a monitor of
 * its own, with a capacity, which would change the hot lines of the other.
 */
final class ClusterReferee {

  /** The calm load is 12 writes/s on each shard, so a long surge fills the cluster. */
  private static final double CAPACITY = 15;

  /** Of all writes, for a what-if. */
  private static final double TOLERANCE = 0.03;

  private static final int CONNECTION_LIMIT = 400;

  /** The alert fires at four fifths of the limit, and goes on down to four fifths of that. */
  private static final int STILL_OVERLOADED_PERCENT = 64;

  private static final int TEN_MINUTES = 10 * Truth.MINUTE;

  private final History history;
  private final Truth truth;
  private final Catalog catalog;
  private final Judge judge;
  private final Rulings rulings = new Rulings();

  ClusterReferee(History history, Truth truth, Catalog catalog) {
    this.history = history;
    this.truth = truth;
    this.catalog = catalog;
    judge =
        new Judge(
            RuleSettings.DEFAULT.withCapacities(Map.of(Capacities.EVERY_SHARD, CAPACITY)),
            catalog,
            Scope.ALL,
            Shelves.onHeap(),
            alert -> {});
  }

  Rulings rulings() {
    return rulings;
  }

  /** The poll of a second that begins a slice. */
  void poll(long now) {
    catalog
        .polls()
        .put(
            LoadPoll.blank(now)
                .with(
                    new RouterPoll(
                        List.of(
                            new RouterPoll.Router(
                                "a:1", connectionsAt(now), CONNECTION_LIMIT, 0, 0, 0, 0)),
                        List.of())));
  }

  void accept(Summary summary) {
    judge.accept(summary);
    while (summary instanceof Summary.Mark mark && judge.advance(mark.frontier())) {
      if (judge.time() % Truth.MINUTE == 0) {
        judge
            .status()
            .firing()
            .forEach(
                alert ->
                    ruleOn(
                        new Said(
                            history,
                            new Playthrough.Statement(
                                judge.time(), AlertJson.of(alert, "c"), false),
                            rulings)));
      }
      if (judge.time() % (TEN_MINUTES / 2) == 0) {
        history.surges().stream()
            .filter(surge -> surge.kind() == History.Surge.Kind.TENANT)
            .forEach(this::ruleOnIsolating);
      }
    }
  }

  /** The pools fill up, and drain again. */
  private long connectionsAt(long second) {
    return Math.round(
        CONNECTION_LIMIT
            * Math.abs(Math.sin((second - Playthrough.START) / 500.0 + history.seed())));
  }

  private void ruleOn(Said said) {
    long at = said.time("at");
    if (said.is("kind", "router_overload") && said.is("condition", "holds")) {
      long open = connectionsAt(at - 10);
      said.rule(
          Claim.ROUTER_OVERLOADED,
          said.number("/figures/connections") == open
              && 100 * open >= STILL_OVERLOADED_PERCENT * CONNECTION_LIMIT,
          "it had " + open);
    } else if (said.is("kind", "cluster_capacity")
        && said.is("condition", "holds")
        && history.outage() == null) {
      double latest = meanUntil(at);
      double peak =
          LongStream.iterate(
                  Playthrough.START + TEN_MINUTES, end -> end <= at, end -> end + TEN_MINUTES)
              .mapToDouble(this::meanUntil)
              .reduce(latest, Math::max);
      boolean full = peak >= CAPACITY * history.shards();
      said.rule(
          Claim.CLUSTER_FULL,
          full == said.text("summary").contains("has reached")
              && Math.abs(said.json().at("/figures/peak").asDouble(peak) - peak) < 0.1,
          "its peak was " + peak);
    }
  }

  private double meanUntil(long end) {
    long from = Math.max(Playthrough.START, end - TEN_MINUTES);
    return (double) truth.writes(from, end).count() / (end - from);
  }

  /** Its own shard is then left with its writes, and those of a collection that has another key. */
  private void ruleOnIsolating(History.Surge surge) {
    long now = judge.time();
    long elapsed = now - Playthrough.START;
    if (history.zoned()
        || surge.from() > elapsed
        || surge.until() < elapsed
        || !history.isSteady(elapsed - 120, elapsed)) {
      return;
    }
    var value = new BsonInt32(surge.firstKey());
    JsonNode answer;
    try {
      answer =
          ProjectionJson.of(
              judge.view().whatIf(new WhatIf.Isolated(new Source("k", KeyValue.of(value)), 1)));
    } catch (BadInputException refusal) {
      // Only a tenant with next to no writes under a key of its field may be missing from the
      // samples.
      List<String> keyed =
          catalog.shardedAt(ClusterTime.of(now, 0)).stream()
              .filter(layout -> layout.pattern().fields().get(0).equals("k"))
              .map(CatalogEntry.Layout::namespace)
              .toList();
      double own =
          truth.rate(
              now,
              write -> keyed.contains(write.namespace()) && value.equals(write.fields().get("k")));
      rulings.add(
          Claim.WHAT_IF,
          own <= TOLERANCE * truth.rate(now, write -> true),
          () ->
              "At %d s, its tenant took %s, but '%s', in %s"
                  .formatted(elapsed, own, refusal.getMessage(), history));
      return;
    }
    String shard = answer.at("/shards/0").asText();
    if (answer.path("plans").size() == History.COLLECTIONS.size()) {
      double predicted = answer.at("/then/writesPerSecond").path(shard).asDouble();
      double real =
          truth.rate(
              now,
              write ->
                  History.COLLECTIONS.contains(write.namespace())
                      ? value.equals(write.fields().get("k"))
                      : write.shard().equals(shard));
      rulings.add(
          Claim.WHAT_IF,
          Math.abs(predicted - real) <= TOLERANCE * truth.rate(now, write -> true),
          () ->
              "At %d s, its tenant took %s, and not %s, in %s"
                  .formatted(elapsed, real, predicted, history));
    }
  }
}
