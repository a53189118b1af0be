package io.shardwatch.model.summary.fold;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The highest resume token of each collection on one partition. */
final class ReplayMarks {
  /** No connector replays from further back than its oplog reaches. */
  private static final long KEPT_SECONDS = Duration.ofDays(7).toSeconds();

  /** More than are tracked, so that replays are also known in collections over that limit. */
  static final int CAPACITY = 4 * Limits.COLLECTIONS;

  enum Verdict {
    NEW,
    REPLAYED,
    UNWATCHED
  }

  private static final class Mark {
    private final boolean watched;
    private String token = "";
    private boolean unsaved;

    Mark(boolean watched) {
      this.watched = watched;
    }
  }

  private final String keyPrefix;
  private final Scope scope;
  private final Shelf<String> stored;

  /** The one that was written longest ago comes first. */
  private final Map<String, Mark> marks = new LinkedHashMap<>(16, 0.75f, true);

  private final Map<String, Mark> unsaved = new HashMap<>();

  ReplayMarks(String keyPrefix, Scope scope, Shelves shelves) {
    this.keyPrefix = keyPrefix;
    this.scope = scope;
    stored = shelves.open("token", String.class);
    for (String key : stored.keys(keyPrefix)) {
      markOf(key.substring(keyPrefix.length())).token = requireNonNull(stored.get(key));
    }
  }

  /** Moves the collection's mark up to the token. A write without one is always new. */
  Verdict see(String namespace, @Nullable String token) {
    Mark mark = markOf(namespace);
    if (!mark.watched) {
      return Verdict.UNWATCHED;
    }
    if (token == null) {
      return Verdict.NEW;
    }
    if (token.compareTo(mark.token) <= 0) {
      return Verdict.REPLAYED;
    }
    mark.token = token;
    if (!mark.unsaved) {
      mark.unsaved = true;
      unsaved.put(namespace, mark);
    }
    return Verdict.NEW;
  }

  void save() {
    unsaved.forEach(
        (namespace, mark) -> {
          stored.put(keyPrefix + namespace, mark.token);
          mark.unsaved = false;
        });
    unsaved.clear();
  }

  /** Forgets collections that have not been written for a week, such as dropped ones. */
  void expire(long second) {
    String oldest = ResumeTokens.at(ClusterTime.of(Math.max(0, second - KEPT_SECONDS), 0));
    marks.entrySet().stream()
        .filter(mark -> mark.getValue().token.compareTo(oldest) < 0)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::forget);
  }

  private Mark markOf(String namespace) {
    Mark mark = marks.get(namespace);
    if (mark == null) {
      if (marks.size() >= CAPACITY) {
        forget(marks.keySet().iterator().next());
      }
      mark = new Mark(scope.accepts(namespace));
      marks.put(namespace, mark);
    }
    return mark;
  }

  private void forget(String namespace) {
    unsaved.remove(namespace);
    if (!requireNonNull(marks.remove(namespace)).token.isEmpty()) {
      stored.delete(keyPrefix + namespace);
    }
  }
}
