package io.shardwatch.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class ShortenedTest {
  @Test
  void anAlertOfOrdinarySizeIsLeftAlone() {
    ObjectNode alert = Json.object().put("commands", "x".repeat(100_000));
    assertThat(Shortened.alert(alert.deepCopy())).isEqualTo(alert);
  }

  @Test
  void anAlertFitsWhateverIsLongInItAndKeepsItsIdentity() {
    ObjectNode alert =
        Json.object()
            .put("id", "c/hot_key/" + "n".repeat(255))
            .put("summary", "🔥".repeat(1_000_000));
    alert.set("keyValues", Json.texts(Collections.nCopies(5000, "\0".repeat(2000))));
    alert
        .putObject("plan")
        .set("countsOn", Json.texts(Collections.nCopies(50_000, "n".repeat(255))));
    ObjectNode fitted = Shortened.alert(alert);
    assertThat(fitted.toString().getBytes(UTF_8).length).isLessThanOrEqualTo(Shortened.ALERT_BYTES);
    assertThat(fitted.path("id")).isEqualTo(alert.path("id"));
    assertThat(fitted.path("summary").asText()).endsWith("🔥…");
    assertThat(fitted.path("shortened").asBoolean()).isTrue();
  }
}
