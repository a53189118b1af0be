package io.shardwatch.model.mongo.routing;

import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The latest activity of all collections. One thread adds to it while others read. */
public final class ActivityLog {
  /** Some hours of a balancer that never rests, and weeks of any other cluster. */
  static final int MAX_KEPT = 20_000;

  private final ConcurrentNavigableMap<String, Activity> byId = new ConcurrentSkipListMap<>();

  ActivityLog() {}

  /** Oldest first, from one epoch second up to another. */
  public List<Activity> between(long from, long until) {
    return from >= until
        ? List.of()
        : List.copyOf(
            byId.subMap(Activity.idAt(1000 * from), Activity.idAt(1000 * until)).values());
  }

  void add(Activity activity) {
    byId.put(activity.id(), activity);
    if (byId.size() > MAX_KEPT) {
      byId.pollFirstEntry();
    }
  }

  void remove(Activity activity) {
    byId.remove(activity.id());
  }

  boolean keeps(Activity activity) {
    return byId.containsKey(activity.id());
  }
}
