package io.shardwatch.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.testing.ModelCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class NotificationTest {

  @Test
  void aHotShardsMessageHasItsFiguresItsRemedyAndItsLinkButNoKeyValueAndNoScript() {
    var cluster = ModelCluster.ofFour();
    cluster
        .sharded("db.<!channel>", "{k: 1}")
        .stores(20, 0, 4000)
        .writes(160, 0, 4000)
        .writes(200, 1500, 1501);
    Alert hot =
        cluster.play(215).firing().stream()
            .filter(alert -> alert.kind() == AlertKind.HOT_SHARD)
            .findFirst()
            .orElseThrow();

    ObjectNode hidden =
        Notification.forAWebhook(
            AlertJson.of(hot, "c", KeyValues.hidden()).put("url", "http://m/i"));

    assertThat(hidden.path("text").asText())
        .startsWith("hot_shard on c (warning): shard1 takes 24")
        .containsPattern(
            "because ‹key value› takes .* db.‹!channel›. Its hot line is \\d\\d writes/s. Refine"
                + " the key of [^.]*\\.[^.]*\\. http://m/i$");
    assertThat(hidden.toString()).doesNotContain("1500");
    assertThat(List.of(hidden, Notification.forAWebhook(AlertJson.of(hot, "c"))))
        .allSatisfy(
            message -> {
              assertThat(message.path("commands").asText()).isEmpty();
              assertThat(message.at("/plan/cure").asText()).isEqualTo("refine");
              assertThat(message.toString().getBytes(UTF_8))
                  .hasSizeLessThan(Notification.MAX_BYTES);
            });
  }

  @Test
  void theLongestTextsStillFit() {
    ObjectNode alert =
        Json.object()
            .put("id", "c/hot_key/a.b")
            .put("summary", "語".repeat(100_000))
            .put("remedy", "語".repeat(100_000));

    ObjectNode message = Notification.forAWebhook(alert);

    assertThat(message.toString().getBytes(UTF_8)).hasSizeLessThan(Notification.MAX_BYTES);
    assertThat(message.has("id") && message.has("text") && message.path("shortened").asBoolean())
        .isTrue();
  }
}
