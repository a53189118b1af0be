package io.shardwatch.app.monitor;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.streams.StoredJudge;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class FollowerTest {
  @Test
  void aCopyThatCannotBeReadDoesNotStopTheMonitor() {
    var stored =
        new StoredJudge(
            () -> {
              throw new IllegalStateException("half restored");
            },
            RuleSettings.DEFAULT,
            Scope.ALL,
            new Catalog());
    var follower = new Follower(stored, new StatusBoard(Clock.systemUTC(), status -> {}));

    assertThatCode(follower::follow).doesNotThrowAnyException();
  }
}
