package io.shardwatch.model.mongo.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One kind of activity on one collection, without a long break. Times are epoch seconds.
 *
 * @param phase of its latest moment
 * @param bytes what its migrations have moved, or its reshard was last seen to have copied
 * @param lastError empty without a failure, or where the server logged no reason
 */
public record Episode(
    String namespace,
    Activity.Kind kind,
    Activity.Phase phase,
    long from,
    long until,
    int done,
    int failures,
    long bytes,
    String lastError) {

  /** Running work is seen every half minute, so after this long without a sign it has ended. */
  public static final long RUNS_FOR_SECONDS = 90;

  private static final long BREAK_SECONDS = 300;

  /** Both in time order. */
  public static List<Episode> in(List<Activity> activity) {
    List<Episode> episodes = new ArrayList<>();
    Map<List<?>, Integer> latest = new HashMap<>();
    for (Activity next : activity) {
      List<?> subject = List.of(next.namespace(), next.kind());
      Integer index = latest.get(subject);
      if (index == null || episodes.get(index).endsBefore(next)) {
        index = episodes.size();
        latest.put(subject, index);
        episodes.add(
            new Episode(
                next.namespace(), next.kind(), next.phase(), next.at(), next.at(), 0, 0, 0, ""));
      }
      episodes.set(index, episodes.get(index).plus(next));
    }
    return episodes;
  }

  public boolean isRunningAt(long second) {
    return phase == Activity.Phase.RUNNING && second - until <= RUNS_FOR_SECONDS;
  }

  private boolean endsBefore(Activity next) {
    return next.at() - until > BREAK_SECONDS
        || (kind == Activity.Kind.RESHARD && phase != Activity.Phase.RUNNING);
  }

  private Episode plus(Activity next) {
    return new Episode(
        namespace,
        kind,
        next.phase(),
        from,
        next.at(),
        done + (next.phase() == Activity.Phase.DONE ? 1 : 0),
        failures + (next.phase() == Activity.Phase.FAILED ? 1 : 0),
        kind == Activity.Kind.MIGRATION ? bytes + next.bytes() : Math.max(bytes, next.bytes()),
        next.phase() == Activity.Phase.FAILED ? next.error() : lastError);
  }
}
