package io.shardwatch.app.notify;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The alerts that await delivery, and which of them are too old to page anyone for. While the first
 * is refused, other alerts are tried in between. If the receiver takes one of those and still not
 * the first, then the first is at fault and is set aside.
 */
final class Outbox {
  /** An alert that resolved longer ago than this is history. */
  static final Duration LONG_AGO = Duration.ofMinutes(15);

  /** Before other alerts are tried, since a receiver that restarts may refuse a few times. */
  static final int REFUSALS_IN_ORDER = 3;

  record Letter(long offset, ObjectNode alert) {
    String id() {
      return alert.path("id").asText();
    }

    private String episode() {
      return id() + '\n' + alert.path("since").asText();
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

  /** The offset of the first letter, to which the next three belong. */
  private long suspect = -1;

  private int refusals;
  private boolean otherIsDue;
  private boolean otherAccepted;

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

  /** Takes the answer to a letter from {@link #next}, and says whether that is now set aside. */
  boolean answered(Letter letter, Answer.Kind answer) {
    boolean isFirst = letter.offset() == suspect;
    boolean refused = isFirst && answer == Answer.Kind.REFUSED;
    boolean setAside = answer == Answer.Kind.TOO_LARGE || (refused && otherAccepted);
    if (setAside || answer == Answer.Kind.ACCEPTED) {
      letters.removeIf(waiting -> waiting.offset() == letter.offset());
    }
    refusals += refused ? 1 : 0;
    otherIsDue = refused && refusals >= REFUSALS_IN_ORDER;
    otherAccepted = !isFirst && answer == Answer.Kind.ACCEPTED;
    return setAside;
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
    if (first == null || hold) {
      return Optional.empty();
    }
    if (first.offset() != suspect) {
      suspect = first.offset();
      refusals = 0;
      otherIsDue = false;
      otherAccepted = false;
    }
    return Optional.of(otherIsDue ? anotherThan(first) : first);
  }

  /** Each alert's changes keep their order, so only the first waiting one of each takes a turn. */
  private Letter anotherThan(Letter first) {
    Set<String> seen = new HashSet<>(Set.of(first.id()));
    List<Letter> others = letters.stream().filter(letter -> seen.add(letter.id())).toList();
    return others.isEmpty() ? first : others.get(refusals % others.size());
  }

  private Set<String> episodes(Predicate<Letter> test) {
    return letters.stream()
        .filter(test)
        .map(Letter::episode)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
