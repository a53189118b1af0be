package io.shardwatch.model.mongo.routing;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The shards at one time, and which of them are comparable.
 *
 * @param newcomers shards that joined a running cluster in the last day, and are no peers yet
 * @param grewLately whether a shard joined in the last month, and so may still be filling
 * @param featureVersion the feature compatibility version, or the server's where that is not known
 */
public record ClusterShape(
    List<Shard> shards,
    Set<String> newcomers,
    boolean grewLately,
    boolean sharded,
    String serverVersion,
    String featureVersion) {
  static final ClusterShape UNKNOWN = new ClusterShape(List.of(), Set.of(), false, true, "");
  private static final long FILLS_FOR_SECONDS = Duration.ofDays(30).toSeconds();
  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4}).*");
  private static final long NEW_FOR_SECONDS = Duration.ofDays(1).toSeconds();

  /** Shards added this soon after the first one founded the cluster with it. */
  private static final long FOUNDING_SECONDS = Duration.ofHours(1).toSeconds();

  public ClusterShape(
      List<Shard> shards,
      Set<String> newcomers,
      boolean grewLately,
      boolean sharded,
      String version) {
    this(shards, newcomers, grewLately, sharded, version, version);
  }

  static ClusterShape of(
      CatalogEntry.Membership current, List<CatalogEntry.Membership> history, ClusterTime time) {
    return of(current, latecomers(history), time.seconds());
  }

  /**
   * Of a sharded cluster without zones, of which nothing else is known.
   *
   * @param joinedAt gives the second at which a shard came; 0 for a founder
   */
  public static ClusterShape ofShards(
      Collection<String> ids, ToLongFunction<String> joinedAt, long now) {
    List<Shard> shards = new ArrayList<>();
    Map<String, Long> latecomers = new HashMap<>();
    for (String id : ids) {
      shards.add(new Shard(id, List.of(), false, ClusterTime.BEGINNING));
      latecomers.put(id, joinedAt.applyAsLong(id));
    }
    return of(
        new CatalogEntry.Membership(ClusterTime.BEGINNING, shards, true, ""), latecomers, now);
  }

  private static ClusterShape of(
      CatalogEntry.Membership current, Map<String, Long> latecomers, long now) {
    Set<String> newcomers =
        current.shards().stream()
            .map(Shard::id)
            .filter(id -> latecomers.getOrDefault(id, Long.MIN_VALUE) > now - NEW_FOR_SECONDS)
            .collect(Collectors.toUnmodifiableSet());
    boolean grewLately =
        latecomers.values().stream().anyMatch(second -> second > now - FILLS_FOR_SECONDS);
    return new ClusterShape(
        current.shards(),
        // With every older shard gone, the new ones have only each other to be compared with.
        newcomers.size() == current.shards().size() ? Set.of() : newcomers,
        grewLately,
        current.sharded(),
        current.serverVersion(),
        requireNonNullElse(current.featureVersion(), current.serverVersion()));
  }

  /**
   * The second at which each shard joined, but for the founders. The first polls may have come
   * before any shard was added, or between two founders.
   */
  private static Map<String, Long> latecomers(List<CatalogEntry.Membership> history) {
    Map<String, Long> joined = new HashMap<>();
    for (int i = 0; i < history.size(); i++) {
      // Without a time of its own, a shard came when it was first listed, or was always there.
      long listed = i == 0 ? 0 : history.get(i).since().seconds();
      for (Shard shard : history.get(i).shards()) {
        long added = shard.addedAt().seconds();
        joined.putIfAbsent(shard.id(), added > 0 ? added : listed);
      }
    }
    long founded = joined.values().stream().min(Long::compare).orElse(0L);
    joined.values().removeIf(second -> second - founded <= FOUNDING_SECONDS);
    return joined;
  }

  /** A cluster that does not exist yet, to plan for. */
  public static ClusterShape imagined(int shards, String serverVersion) {
    return new ClusterShape(
        IntStream.range(0, shards)
            .mapToObj(i -> new Shard("shard" + i, List.of(), false, ClusterTime.BEGINNING))
            .toList(),
        Set.of(),
        false,
        false,
        serverVersion);
  }

  public ClusterShape onVersion(String version) {
    return new ClusterShape(shards, newcomers, grewLately, sharded, serverVersion, version);
  }

  public Optional<Shard> shard(String id) {
    return shards.stream().filter(shard -> shard.id().equals(id)).findFirst();
  }

  /** The shards that this one's load is compared with. */
  public List<Shard> peersOf(Shard shard) {
    return shards.stream()
        .filter(
            other ->
                !other.id().equals(shard.id())
                    && !other.draining()
                    && !newcomers.contains(other.id()))
        .toList();
  }

  /** The shards that may be given data of a zone, or with null of no zone. */
  public List<String> shardsIn(@Nullable String zone) {
    return shards.stream()
        .filter(shard -> !shard.draining() && (zone == null || shard.zones().contains(zone)))
        .map(Shard::id)
        .toList();
  }

  /** N in the key rules: how many shards a collection's data may use. */
  public int shardsAvailableTo(CatalogEntry.Layout layout) {
    return Math.max(1, shardsFor(layout.storage().ownZones()).size());
  }

  /** Whether it has that version's features. False where the version is not known. */
  public boolean isAtLeast(int major, int minor) {
    return isAtLeast(featureVersion, major, minor);
  }

  public static boolean isAtLeast(String serverVersion, int major, int minor) {
    Matcher version = VERSION.matcher(serverVersion);
    return version.matches()
        && Arrays.compare(
                new int[] {Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2))},
                new int[] {major, minor})
            >= 0;
  }

  /** Zones confine a collection only if they cover all its keys. */
  public List<String> shardsFor(List<ZoneRange> zones) {
    boolean confined = KeyRange.tile(zones.stream().map(ZoneRange::range).toList());
    Set<String> names = zones.stream().map(ZoneRange::zone).collect(Collectors.toSet());
    return shards.stream()
        .filter(
            shard -> !shard.draining() && !(confined && Collections.disjoint(shard.zones(), names)))
        .map(Shard::id)
        .toList();
  }
}
