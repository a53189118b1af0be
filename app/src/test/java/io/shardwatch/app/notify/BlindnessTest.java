package io.shardwatch.app.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.streams.Links;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlindnessTest {
  private static final Instant NOW = Instant.parse("2027-01-01T12:00:00Z");

  @Test
  void theWebhookHearsOfBlindnessOfTheShardAndOfTheRecoveryAfterARestart() {
    Blindness blind = Blindness.NONE.given(health(true, true), NOW);
    assertThat(message(Blindness.NONE, blind)).isEqualTo("c/monitor_blind/feed fired []");

    Blindness named = blind.given(health(true, true, "shard1"), NOW.plusSeconds(10));
    assertThat(message(blind, named)).isEqualTo("c/monitor_blind/feed updated [\"shard1\"]");
    assertThat(named.given(health(true, true), NOW.plusSeconds(20))).as("no news").isEqualTo(named);

    Blindness restarted = Blindness.of(named.note());
    assertThat(restarted.given(health(false, false), NOW.plusSeconds(30)))
        .as("not yet known")
        .isEqualTo(restarted);
    assertThat(message(restarted, restarted.given(health(true, false), NOW.plusSeconds(40))))
        .isEqualTo("c/monitor_blind/feed resolved []");
  }

  private static String message(Blindness told, Blindness latest) {
    ObjectNode json = latest.messageAfter(told, "c", new Links(""), NOW.plusSeconds(60));
    assertThat(json.path("since").asText()).isEqualTo(NOW.toString());
    return json.path("id").asText()
        + ' '
        + json.path("change").asText()
        + ' '
        + json.path("shards");
  }

  private static Health health(boolean feedSeen, boolean feedStale, String... silentShards) {
    return new Health(null, true, feedSeen, feedStale, false, 0, List.of(silentShards));
  }
}
