package io.shardwatch.app.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Cli;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxTest {
  private static final Instant NOW = Instant.parse("2027-01-01T12:00:00Z");
  private final Outbox outbox = new Outbox();
  private long offset;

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

  @Test
  void anAlertThatIsTooLargeIsSetAsideAtOnce() {
    List.of("large", "b").forEach(id -> add(id, "fired", 0, 0));
    assertThat(attempts(id -> id.equals("large") ? 413 : 200))
        .containsExactly("large set aside", "b");
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 403, 422, 500})
  void alertsThatAloneAreRefusedAreSetAsideAndTheOthersArriveInOrder(int status) {
    List.of("bad1", "bad2", "good").forEach(id -> add(id, "fired", 0, 0));
    add("good", "resolved", 0, 0);
    assertThat(attempts(id -> id.startsWith("bad") ? status : 200))
        .containsExactly("good", "bad1 set aside", "good", "bad2 set aside");
    assertThat(outbox.size()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 429, 500, 503})
  void aReceiverThatTakesNothingForAWhileLosesNothing(int status) {
    for (int refusals = 1; refusals < 12; refusals++) {
      List.of("a", "b", "c").forEach(id -> add(id, "fired", 0, 0));
      var left = new AtomicInteger(refusals);
      assertThat(attempts(id -> left.getAndDecrement() > 0 ? status : 200))
          .containsExactlyInAnyOrder("a", "b", "c");
    }
  }

  /** What left the outbox in 40 attempts. */
  private List<String> attempts(ToIntFunction<String> receiver) {
    List<String> ended = new ArrayList<>();
    for (int i = 0; i < 40 && outbox.size() > 0; i++) {
      Outbox.Letter letter = outbox.next(NOW, false).orElseThrow();
      Answer.Kind answer = Answer.of(receiver.applyAsInt(letter.id())).kind();
      if (outbox.answered(letter, answer)) {
        ended.add(letter.id() + " set aside");
      } else if (answer == Answer.Kind.ACCEPTED) {
        ended.add(letter.id());
      }
    }
    return ended;
  }

  private void add(String id, String change, int minutesAgo, int firedMinutesAgo) {
    outbox.add(
        new Outbox.Letter(
            offset++,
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
      outbox.answered(next.get(), Answer.Kind.ACCEPTED);
    }
    return sent;
  }
}
