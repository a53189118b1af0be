package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.shardwatch.model.engine.ShortWatch;
import io.shardwatch.model.engine.check.Inspection;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.ModelCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class PlanningRoundTest {
  @Test
  void aFaultInOnePlanIsLoggedAndTheOthersAreStillMade() {
    var cluster = ModelCluster.ofFour();
    cluster.sharded("db.a", "{k: 1}").writes(80, 0, 4000).writes(100, 1200, 1700);
    cluster.sharded("db.b", "{k: 1}").writes(80, 0, 4000).writes(100, 2200, 2700);
    Inspection inspection = cluster.inspection(60, null);
    var watch =
        new ShortWatch(inspection.catalog(), Scope.ALL, RuleSettings.DEFAULT, inspection.excerpt());
    ClusterFacts facts = watch.view().facts();
    List<PlanDemands> due =
        watch.findings().stream()
            .map(finding -> PlanDemands.of(List.of(finding), Set.of(), facts, Debounce.DEFAULT))
            .toList();
    var fault = new IllegalStateException("a fault");
    var log = new ListAppender<ILoggingEvent>();
    log.start();
    ((Logger) LoggerFactory.getLogger(PlanningRound.class)).addAppender(log);

    PlanSet plans =
        new PlanningRound(
                Map.of(),
                watch.findings(),
                facts,
                RuleSettings.DEFAULT,
                namespace -> {
                  if (namespace.equals("db.a")) {
                    throw fault;
                  }
                  return CollectionEvidence.recent(
                      namespace, facts.routingOf(namespace), facts, RuleSettings.DEFAULT);
                })
            .run(due, Map.of());

    assertThat(watch.findings())
        .map(finding -> plans.adviceOn(finding).plan().cure())
        .containsExactly(NoRemedy.FAILED, Remedy.MOVE_RANGES);
    assertThat(log.list)
        .singleElement()
        .satisfies(
            line -> {
              assertThat(line.getFormattedMessage()).contains("db.a");
              assertThat(line.getThrowableProxy().getMessage()).isEqualTo("a fault");
            });
  }
}
