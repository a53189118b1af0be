package io.shardwatch.app.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Cli;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final Instant NOW = Instant.parse("2027-01-01T12:00:00Z");
  private final Outbox outbox = new Outbox();

  @Test
  void whatIsLongOverPagesNobodyButWhatStillFiresDoes() {
    add("over", "fired", 300, 300);
    add("still", "fired", 290, 290);
    add("over", "updated", 280, 300);
    add("over", "resolved", 200, 300);
    add("over", "fired", 10, 10);
    add("over", "resolved", 5, 10);
    assertThat(drain(NOW, false)).containsExactly("still fired", "over fired", "over resolved");
  }

  @Test
  void anOldResolutionStillClosesTheTicketThatWasOpened() {
    add("a", "resolved", 200, 300);
    assertThat(drain(NOW, false)).containsExactly("a resolved");
  }

  @Test
  void anOldAlertWaitsForTheBacklogButNotForEver() {
    add("a", "fired", 300, 300);
    assertThat(drain(NOW, true)).isEmpty();
    assertThat(outbox.firstOffset()).hasValue(0);
    assertThat(drain(NOW.plus(Outbox.LONG_AGO), true)).containsExactly("a fired");
  }

  private void add(String id, String change, int minutesAgo, int firedMinutesAgo) {
    outbox.add(
        new Outbox.Letter(
            outbox.size(),
            Cli.JSON
                .createObjectNode()
                .put("id", id)
                .put("change", change)
                .put("at", NOW.minusSeconds(60L * minutesAgo).toString())
                .put("since", NOW.minusSeconds(60L * firedMinutesAgo).toString())));
  }

  private List<String> drain(Instant now, boolean catchingUp) {
    List<String> sent = new ArrayList<>();
    for (var next = outbox.next(now, catchingUp);
        next.isPresent();
        next = outbox.next(now, catchingUp)) {
      sent.add(
          next.get().alert().path("id").asText()
              + " "
              + next.get().alert().path("change").asText());
      outbox.delivered();
    }
    return sent;
  }
}
