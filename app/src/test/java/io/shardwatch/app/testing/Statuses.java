package io.shardwatch.app.testing;

import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Real statuses, from a short simulation. */
public final class Statuses {
  private Statuses() {}

  /** A busy, even cluster whose last judged slice ends at the given second. */
  public static Status at(long time) {
    return of(
        "{shards: 2, duration: 70s, collections: [{name: a.b, key: '{_id: \"hashed\"}', writes:"
            + " [{rate: 140}]}]}",
        time);
  }

  public static Status of(String yaml, long time, LoadPoll... polls) {
    Scenario scenario = Scenario.parse(yaml);
    long start = time - scenario.duration().toSeconds();
    var simulation = new Simulation(scenario, start, 1);
    Catalog catalog = simulation.catalog();
    Stream.of(polls).forEach(catalog.polls()::put);
    var replay = new Replay(catalog, Scope.ALL, RuleSettings.DEFAULT);
    LongStream.rangeClosed(start, time)
        .forEach(second -> simulation.writesAt(second).forEach(replay::accept));
    return replay.finish();
  }
}
