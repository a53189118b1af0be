package io.shardwatch.app.notify;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The alerts that await delivery, and which of them are too old to page anyone for. */
final class Outbox {
  /** An alert that resolved longer ago than this is history. */
  static final Duration LONG_AGO = Duration.ofMinutes(15);

  record Letter(long offset, ObjectNode alert) {
    private String episode() {
      return alert.path("id").asText() + '\n' + alert.path("since").asText();
    }

    private boolean is(String change) {
      return alert.path("change").asText().equals(change);
    }

    private boolean isLongAgo(Instant now) {
      return Instant.parse(alert.path("at").asText()).plus(LONG_AGO).isBefore(now);
    }
  }

  private final Deque<Letter> letters = new ArrayDeque<>();
  private @Nullable Instant heldSince;

  void add(Letter letter) {
    letters.add(letter);
  }

  void clear() {
    letters.clear();
  }

  int size() {
    return letters.size();
  }

  /** The offset of the first letter that is neither delivered nor dropped. */
  OptionalLong firstOffset() {
    return letters.stream().mapToLong(Letter::offset).findFirst();
  }

  void delivered() {
    letters.remove();
  }

  /**
   * @param catchingUp whether the topology is behind, and so may be about to resolve an old alert
   */
  Optional<Letter> next(Instant now, boolean catchingUp) {
    // A resolution whose firing was delivered stays, so that the receiver can close its ticket.
    Set<String> over = episodes(letter -> letter.is("resolved") && letter.isLongAgo(now));
    over.retainAll(episodes(letter -> letter.is("fired")));
    letters.removeIf(letter -> over.contains(letter.episode()));

    Letter first = letters.peek();
    heldSince = catchingUp ? requireNonNullElse(heldSince, now) : null;
    // A monitor that never catches up must still be heard.
    boolean hold =
        first != null
            && heldSince != null
            && first.isLongAgo(now)
            && heldSince.plus(LONG_AGO).isAfter(now);
    return hold ? Optional.empty() : Optional.ofNullable(first);
  }

  private Set<String> episodes(Predicate<Letter> test) {
    return letters.stream()
        .filter(test)
        .map(Letter::episode)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
