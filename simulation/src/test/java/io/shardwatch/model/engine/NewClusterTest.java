package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Simulation;
import java.util.List;
import org.junit.jupiter.api.Test;

class NewClusterTest {
  @Test
  void aHotShardFiresThoughTheCatalogBeginsWithAPollThatSawNoShard() {
    var simulation =
        new Simulation(
            Played.scenario("{k: 1}", "10m", "{rate: 200, fields: {k: one-of 7}}"),
            Played.START,
            1);
    Catalog catalog = simulation.catalog();
    catalog.apply(
        new CatalogEntry.Membership(ClusterTime.of(Played.START - 3600, 0), List.of(), true, ""));

    var replay = new Replay(catalog, Scope.ALL, RuleSettings.DEFAULT);
    for (long second = Played.START; second < Played.START + 600; second++) {
      simulation.writesAt(second).forEach(replay::accept);
    }
    replay.finish();

    assertThat(replay.alerts()).extracting(Alert::kind).contains(AlertKind.HOT_SHARD);
  }
}
