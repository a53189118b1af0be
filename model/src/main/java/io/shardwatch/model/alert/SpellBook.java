package io.shardwatch.model.alert;

import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.rules.recurrence.Spell;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each shard's hot spells: the one that is going on, and those of the last four weeks. */
final class SpellBook {
  private static final long KEPT_SECONDS = Duration.ofDays(28).toSeconds();
  private static final int MAX_KEPT = 400;

  /**
   * @param counts whether it has lasted as long as an alert needs to fire
   * @param pattern as of when it began to count
   * @param coolSeconds seen since it was last hot
   */
  record Open(Spell spell, boolean counts, @Nullable Recurrence pattern, long coolSeconds) {}

  /**
   * @param spells oldest first, and at least one
   * @param keys the shard key that each of their collections had
   */
  record Past(List<Spell> spells, Map<String, String> keys, @Nullable Recurrence pattern) {}

  private final Shelf<Open> open;
  private final Shelf<Past> past;
  private final Debounce debounce;

  SpellBook(Shelves shelves, Debounce debounce) {
    open = shelves.openMirrored("spell", Open.class);
    past = shelves.openMirrored("past-spells", Past.class);
    this.debounce = debounce;
  }

  /**
   * @param firing null unless its alert is. Heat from before this book began then counts at once,
   *     and so does heat in another metric, which has had to last before it came here.
   */
  void hot(Symptom.Reading reading, String namespace, @Nullable Finding firing, long now) {
    String shard = reading.shard();
    double rate = reading.rate();
    Metric metric = reading.metric();
    Open before = open.get(shard);
    Spell was = before == null ? new Spell(now, now, 0, 0, namespace, metric) : before.spell;
    double peak = was.metric() == metric ? was.peak() : 0;
    long seen = Slices.SECONDS + (before == null ? 0 : before.coolSeconds);
    // As a spell fades, any other collection may come to have the most excess.
    var spell =
        new Spell(
            was.from(),
            now,
            was.seconds() + seen,
            Math.max(peak, rate),
            rate >= peak ? namespace : was.namespace(),
            metric);
    boolean counted = before != null && before.counts;
    boolean counts =
        counted
            || now - spell.from() >= debounce.holdSeconds()
            || (firing != null && (past.get(shard) == null || firing.metric() != metric));
    Recurrence pattern = before == null ? null : before.pattern;
    if (counts && !(counted && was.isOf(spell.namespace(), metric))) {
      pattern = Recurrence.of(alike(spell, endedOn(shard)), spell);
    }
    open.put(shard, new Open(spell, counts, pattern, 0));
  }

  void cool(String shard, long now) {
    Open before = open.get(shard);
    if (before == null) {
      return;
    }
    if (before.counts && before.coolSeconds < debounce.clearSeconds()) {
      open.put(
          shard, new Open(before.spell, true, before.pattern, before.coolSeconds + Slices.SECONDS));
      return;
    }
    open.delete(shard);
    if (before.counts) {
      List<Spell> spells = new ArrayList<>(endedOn(shard));
      spells.add(before.spell);
      spells.removeIf(spell -> spell.until() < now - KEPT_SECONDS);
      store(
          shard,
          spells.subList(Math.max(0, spells.size() - MAX_KEPT), spells.size()),
          keysOn(shard));
    }
  }

  /** Time that was not seen ends no spell, and starts none. */
  void unknown(String shard) {
    if (!isInASpell(shard)) {
      open.delete(shard);
    }
  }

  void interrupt() {
    open.keys("").forEach(this::unknown);
  }

  /** Whether it has had a spell, and is in none now. */
  boolean isBetweenSpells(String shard) {
    return past.get(shard) != null && !isInASpell(shard);
  }

  boolean hasNoneOpen() {
    return open.keys("", 1).isEmpty();
  }

  /** Oldest first, with the one that is going on. */
  List<Spell> of(String shard) {
    Open going = open.get(shard);
    return going == null || !going.counts
        ? endedOn(shard)
        : Stream.concat(endedOn(shard).stream(), Stream.of(going.spell)).toList();
  }

  List<Spell> endedOn(String shard) {
    Past known = past.get(shard);
    return known == null ? List.of() : known.spells;
  }

  /** As of its latest spell. */
  @Nullable Recurrence patternOf(String shard) {
    Open going = open.get(shard);
    if (going != null && going.counts) {
      return going.pattern;
    }
    Past known = past.get(shard);
    return known == null ? null : known.pattern;
  }

  void forget(String shard) {
    open.delete(shard);
    past.delete(shard);
  }

  /** Forgets the spells that a removed shard, a drop or a new key has made a thing of the past. */
  void forgetOutdated(Situation now, Predicate<String> isFiring) {
    for (String shard : past.keys("")) {
      boolean removed = !now.shape().shards().isEmpty() && now.shape().shard(shard).isEmpty();
      Map<String, String> known = keysOn(shard);
      Map<String, String> keys = new TreeMap<>();
      endedOn(shard)
          .forEach(
              spell ->
                  keys.computeIfAbsent(
                      spell.namespace(),
                      namespace ->
                          known.getOrDefault(namespace, String.valueOf(now.keyOf(namespace)))));
      if (!isFiring.test(shard)) {
        keys.entrySet()
            .removeIf(
                key ->
                    removed
                        || now.isDropped(key.getKey())
                        || !key.getValue().equals(String.valueOf(now.keyOf(key.getKey()))));
      }
      if (keys.isEmpty() || !keys.equals(known)) {
        store(
            shard,
            endedOn(shard).stream().filter(spell -> keys.containsKey(spell.namespace())).toList(),
            keys);
      }
    }
    open.keys("").stream()
        .filter(
            shard ->
                !isFiring.test(shard)
                    && !now.shape().shards().isEmpty()
                    && now.shape().shard(shard).isEmpty())
        .forEach(open::delete);
  }

  private void store(String shard, List<Spell> spells, Map<String, String> keys) {
    if (spells.isEmpty()) {
      past.delete(shard);
    } else {
      Spell latest = spells.get(spells.size() - 1);
      past.put(
          shard, new Past(List.copyOf(spells), keys, Recurrence.of(alike(latest, spells), null)));
    }
  }

  /** That of its spell, or writes outside one. */
  Metric metricOf(String shard) {
    Open going = open.get(shard);
    return going != null && going.counts ? going.spell.metric() : Metric.WRITES;
  }

  boolean isInASpell(String shard) {
    Open going = open.get(shard);
    return going != null && going.counts;
  }

  private Map<String, String> keysOn(String shard) {
    Past known = past.get(shard);
    return known == null ? Map.of() : known.keys;
  }

  private static List<Spell> alike(Spell one, List<Spell> spells) {
    return spells.stream().filter(spell -> spell.isOf(one.namespace(), one.metric())).toList();
  }
}
