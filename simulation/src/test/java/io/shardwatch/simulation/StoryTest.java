package io.shardwatch.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.RuleSettings;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoryTest {
  private static final long START = 1_800_000_000;

  @Test
  void afterAReshardTheWritesHaveTheNewKeyAndAreSpread() {
    Story story = story("app.c", "{rate: 20, fields: {at: date}}");
    var catalog = new Catalog();
    var replay = new Replay(catalog, Scope.ALL, RuleSettings.DEFAULT);
    FeedRecord.Write last = null;
    while (story.time() < START + 600) {
      assertThat(story.canGoOn(replay.status().time())).isTrue();
      Story.Second second = story.next(() -> replay.status().firing());
      second.applyTo(catalog);
      second.writes().forEach(replay::accept);
      last = second.writes().get(0);
    }

    Alert end = replay.alerts().get(replay.alerts().size() - 1);
    assertThat(end.advice().plan().cure()).isEqualTo(Remedy.RESHARD);
    assertThat(end.outcome().reason()).isEqualTo(Outcome.Reason.FIXED);
    assertThat(last.collection()).isNotEqualTo(end.advice().plan().start().uuid());
    assertThat(last.documentKey().keySet())
        .containsExactlyInAnyOrderElementsOf(end.advice().plan().key().withId().fields());
    assertThat(replay.status().shards())
        .allSatisfy(shard -> assertThat(shard.rate()).isBetween(3.5, 6.5));
  }

  @Test
  void theOperatorWaitsUntilTheMonitorHasJudgedAllThatItCan() {
    Story story = story("app.c", "{rate: 1, fields: {at: date}}");
    while (story.canGoOn(START + 290)) {
      story.next(List::of);
    }

    assertThat(story.time()).isEqualTo(START + 303);
    assertThat(story.canGoOn(START + 300)).isTrue();
    assertThat(story.next(List::of).acts()).as("without a plan").isEmpty();
  }

  @Test
  void storedBytesGrowWithTheInserts() {
    Story story = story("app.c", "{rate: 100, bytes: 10000, fields: {at: date}}");
    var catalog = new Catalog();
    while (story.time() <= START + 240) {
      story.next(List::of).applyTo(catalog);
    }

    assertThat(catalog.detailsOf("app.c").sizes().dataBytes())
        .isCloseTo(50_000_000 + 240 * 1_000_000, withinPercentage(3));
  }

  @Test
  void anOperatorOfAnUnknownCollectionIsRefused() {
    assertThatThrownBy(() -> story("app.other", "{rate: 1}"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("sharded collection");
  }

  private static Story story(String operated, String flow) {
    String yaml =
        """
        shards: 4
        duration: 10m
        operator: {namespace: %s, at: 5m, takes: 1m}
        collections: [{name: app.c, key: '{at: 1}', storedMegabytes: 50, writes: [%s]}]
        """;
    return new Story(Scenario.parse(yaml.formatted(operated, flow)), START, 1);
  }
}
