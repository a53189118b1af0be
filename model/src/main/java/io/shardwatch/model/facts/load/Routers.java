package io.shardwatch.model.facts.load;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.RouterPoll;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The mongos routers over the shard window.
 *
 * @param unwatched those that are running, and that no recent poll has read
 */
public record Routers(List<RouterLoad> watched, List<String> unwatched) {
  public static final Routers UNKNOWN = new Routers(List.of(), List.of());

  /**
   * @param polls those of the window, oldest first
   * @param fresh the last few of them
   */
  static Routers of(List<LoadPoll> polls, List<LoadPoll> fresh) {
    Map<String, List<RouterPoll.Router>> readings =
        polls.stream()
            .flatMap(poll -> poll.routers().watched().stream())
            .collect(Collectors.groupingBy(RouterPoll.Router::host));
    Map<String, RouterLoad> watched = new TreeMap<>();
    Set<String> unwatched = new TreeSet<>();
    for (LoadPoll poll : fresh) {
      poll.routers()
          .watched()
          .forEach(
              latest ->
                  watched.put(
                      latest.host(), loadOf(latest, requireNonNull(readings.get(latest.host())))));
      unwatched.addAll(poll.routers().unwatched());
    }
    unwatched.removeAll(watched.keySet());
    return new Routers(List.copyOf(watched.values()), List.copyOf(unwatched));
  }

  private static RouterLoad loadOf(RouterPoll.Router latest, List<RouterPoll.Router> all) {
    double seconds = all.stream().mapToLong(RouterPoll.Router::millis).sum() / 1e3;
    return new RouterLoad(
        latest.host(),
        latest.connections(),
        latest.connectionLimit(),
        seconds == 0
            ? null
            : Double.valueOf(all.stream().mapToLong(RouterPoll.Router::operations).sum() / seconds),
        seconds == 0 ? 0 : all.stream().mapToLong(RouterPoll.Router::filtered).sum() / seconds,
        seconds == 0 ? 0 : all.stream().mapToLong(RouterPoll.Router::scattered).sum() / seconds);
  }

  /** Per second, of all that are watched. NaN where none is known. */
  public double sumOf(ToDoubleFunction<RouterLoad> rate) {
    return watched.stream()
        .filter(router -> router.operations() != null)
        .mapToDouble(rate)
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }
}
