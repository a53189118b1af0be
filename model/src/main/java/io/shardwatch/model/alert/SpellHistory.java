package io.shardwatch.model.alert;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.rules.recurrence.Spell;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A shard's hot spells of the last four weeks.
 *
 * @param spells those that have ended, oldest first
 * @param keys the shard key that each of their collections had
 * @param pattern as of the latest
 * @param creptAt when a rise of hours last ended in heat; 0 if none has
 */
public record SpellHistory(
    List<Spell> spells, Map<String, String> keys, @Nullable Recurrence pattern, long creptAt) {
  static final SpellHistory NONE = new SpellHistory(List.of(), Map.of(), null, 0);

  /** A spell is a return if the one before ended within this time, which allows for a daily one. */
  static final long RETURN_SECONDS = Duration.ofHours(26).toSeconds();

  private static final long KEPT_SECONDS = Duration.ofDays(28).toSeconds();
  private static final int MAX_KEPT = 400;

  SpellHistory plus(Spell ended, ClusterFacts facts) {
    List<Spell> all =
        Stream.concat(spells.stream(), Stream.of(ended))
            .filter(spell -> spell.until() >= facts.now() - KEPT_SECONDS)
            .toList();
    Map<String, String> known = new TreeMap<>(keys);
    known.put(ended.namespace(), String.valueOf(facts.keyOf(ended.namespace())));
    return of(all.subList(Math.max(0, all.size() - MAX_KEPT), all.size()), known);
  }

  /** Without the spells that a drop or a new key has made a thing of the past. */
  SpellHistory withoutOutdated(ClusterFacts facts) {
    Predicate<String> isCurrent =
        namespace ->
            !facts.isDropped(namespace)
                && (!keys.containsKey(namespace)
                    || keys.get(namespace).equals(String.valueOf(facts.keyOf(namespace))));
    List<Spell> kept = spells.stream().filter(spell -> isCurrent.test(spell.namespace())).toList();
    return kept.size() == spells.size() ? this : of(kept, keys);
  }

  /** The pattern that these show together with a spell that is going on. */
  @Nullable Recurrence patternWith(Spell open) {
    return Recurrence.of(alike(open, spells), open);
  }

  /**
   * @param open null between spells
   */
  boolean keepsComingBack(@Nullable Spell open) {
    List<Spell> all = Stream.concat(spells.stream(), Stream.ofNullable(open)).toList();
    int last = all.size() - 1;
    // A shard that has crept up to its line is still near it after the spell.
    return pattern != null
        || (last >= 0 && all.get(last).from() < creptAt)
        || (last > 0 && all.get(last).from() - all.get(last - 1).until() <= RETURN_SECONDS);
  }

  SpellHistory creptUpAt(long second) {
    return new SpellHistory(spells, keys, pattern, second);
  }

  /** Whether one of them lasted until that second, or later. */
  boolean reaches(long second) {
    return !spells.isEmpty() && spells.get(spells.size() - 1).until() >= second;
  }

  private SpellHistory of(List<Spell> spells, Map<String, String> keys) {
    Map<String, String> used = new TreeMap<>(keys);
    used.keySet().retainAll(spells.stream().map(Spell::namespace).collect(Collectors.toSet()));
    return spells.isEmpty()
        ? NONE
        : new SpellHistory(
            List.copyOf(spells),
            used,
            Recurrence.of(alike(spells.get(spells.size() - 1), spells), null),
            creptAt);
  }

  private static List<Spell> alike(Spell one, List<Spell> spells) {
    return spells.stream().filter(spell -> spell.isOf(one.namespace(), one.metric())).toList();
  }
}
