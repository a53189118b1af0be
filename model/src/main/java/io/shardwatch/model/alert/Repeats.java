package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Slices;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.recurrence.Spell;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a shard that gets hot again and again from paging each time. */
final class Repeats {
  private static final long DAY = Duration.ofDays(1).toSeconds();

  /** A spell is a return if the one before ended within this time, which allows for a daily one. */
  private static final long RETURN_SECONDS = Duration.ofHours(26).toSeconds();

  /** Short of a day, so that a daily spell is not held to be a repeat of yesterday's. */
  private static final long TODAY_SECONDS = Duration.ofHours(23).toSeconds();

  /** With the window's own delay, this still fires well inside a spell of ten minutes. */
  private static final long MAX_REPEAT_HOLD = Duration.ofMinutes(6).toSeconds();

  private static final int WARNINGS_A_DAY = 2;

  /** A rate this many times the last day's highest is news. */
  private static final double CLEARLY_WORSE = 1.5;

  /**
   * @param warnedAt when its alert fired at or rose to {@code warning} or more, in the last day
   * @param foretoldAt the same for its forecasts
   * @param coolSeconds seen since it was last hot, up to the time that resolves it
   */
  record Said(List<Long> warnedAt, List<Long> foretoldAt, long criticalAt, long coolSeconds) {}

  private static final Said NOTHING = new Said(List.of(), List.of(), 0, 0);

  private final Shelf<Said> said;
  private final SpellBook spells;
  private final Debounce debounce;
  private final HotShardRule rule;

  Repeats(Shelves shelves, SpellBook spells, RuleSettings settings) {
    this.said = shelves.openMirrored("said", Said.class);
    this.spells = spells;
    this.debounce = settings.debounce();
    this.rule = new HotShardRule(settings.shards());
  }

  void hot(Finding found, long now) {
    Said before = saidOf(found.subject());
    said.put(
        found.subject(),
        new Said(
            before.warnedAt,
            before.foretoldAt,
            found.severity() == Severity.CRITICAL ? now : before.criticalAt,
            0));
  }

  void cool(String shard) {
    Said before = said.get(shard);
    if (before != null && before.coolSeconds <= debounce.lingerSeconds()) {
      said.put(
          shard,
          new Said(
              before.warnedAt,
              before.foretoldAt,
              before.criticalAt,
              before.coolSeconds + Slices.SECONDS));
    }
  }

  /**
   * @param before null if it has just fired
   */
  void published(Finding finding, @Nullable Finding before, long now) {
    if (finding.severity() != Severity.INFO
        && (before == null || finding.severity().compareTo(before.severity()) > 0)) {
      Said known = saidOf(finding.subject());
      boolean hot = finding.kind() == AlertKind.HOT_SHARD;
      said.put(
          finding.subject(),
          new Said(
              hot ? plus(known.warnedAt, now) : known.warnedAt,
              hot ? known.foretoldAt : plus(known.foretoldAt, now),
              known.criticalAt,
              known.coolSeconds));
    }
  }

  private static List<Long> plus(List<Long> times, long now) {
    return Stream.concat(times.stream().filter(at -> at > now - DAY), Stream.of(now)).toList();
  }

  /**
   * A forecast that has been sure stays so. One of heat that is known already is no warning, but a
   * capacity in sight is always news.
   *
   * @param firing null unless its alert is
   */
  Severity severityOfForecast(
      Finding found, Symptom.Heating heating, @Nullable Finding firing, long now) {
    if (firing != null && firing.severity() != Severity.INFO) {
      return firing.severity();
    }
    String shard = found.subject();
    long warnings =
        warningsSince(shard, now - DAY)
            + saidOf(shard).foretoldAt.stream().filter(at -> at > now - DAY).count();
    boolean known = warnings >= WARNINGS_A_DAY || hasALivePattern(shard, now);
    return known && !heating.toCapacity() ? Severity.INFO : found.severity();
  }

  private boolean hasALivePattern(String shard, long now) {
    List<Spell> all = spells.of(shard);
    return spells.patternOf(shard) != null
        && all.get(all.size() - 1).until() >= now - RETURN_SECONDS;
  }

  /** How long the shard must be hot to fire. */
  long holdSeconds(Finding found, long now) {
    long usual = debounce.holdSeconds();
    long warnings = warningsSince(found.subject(), now - TODAY_SECONDS);
    if (usual >= MAX_REPEAT_HOLD || warnings == 0 || isWorse(found, now)) {
      return usual;
    }
    // A critical repeat cannot be turned down to info, so only waiting can spare the page.
    int factor = warnings >= WARNINGS_A_DAY && found.severity() == Severity.CRITICAL ? 3 : 2;
    return Math.min(MAX_REPEAT_HOLD, factor * usual);
  }

  /**
   * @param firing null unless its alert is
   */
  Severity severityOf(Finding found, @Nullable Finding firing, long now) {
    String shard = found.subject();
    Severity told = firing == null ? Severity.INFO : firing.severity();
    if (told == Severity.CRITICAL
        && (rule.isCritical(readingOf(found), Strictness.toGoOn(debounce.clearRatio()))
            || (keepsComingBack(shard) && saidOf(shard).criticalAt > now - RETURN_SECONDS))) {
      return Severity.CRITICAL;
    }
    boolean saidEnough = told == Severity.INFO && warningsSince(shard, now - DAY) >= WARNINGS_A_DAY;
    return found.severity() == Severity.WARNING && saidEnough && !isWorse(found, now)
        ? Severity.INFO
        : found.severity();
  }

  /** Whether its alert should go on although the shard is cool. */
  boolean lingers(String shard) {
    return saidOf(shard).coolSeconds <= debounce.lingerSeconds()
        && debounce.lingerSeconds() > debounce.clearSeconds()
        && keepsComingBack(shard);
  }

  void forget(String shard) {
    said.delete(shard);
    spells.forget(shard);
  }

  boolean keepsComingBack(String shard) {
    List<Spell> all = spells.of(shard);
    int last = all.size() - 1;
    return spells.patternOf(shard) != null
        || (last > 0 && all.get(last).from() - all.get(last - 1).until() <= RETURN_SECONDS);
  }

  /**
   * Than the last day's spells of the same collection. Another collection or metric is news too.
   */
  private boolean isWorse(Finding found, long now) {
    double highest =
        spells.endedOn(found.subject()).stream()
            .filter(
                spell -> spell.until() > now - DAY && spell.isOf(found.namespace(), found.metric()))
            .mapToDouble(Spell::peak)
            .max()
            .orElse(0);
    return readingOf(found).rate() > CLEARLY_WORSE * highest;
  }

  private static Symptom.Reading readingOf(Finding found) {
    return ((Symptom.OfShard) found.symptom()).reading();
  }

  private long warningsSince(String shard, long second) {
    return saidOf(shard).warnedAt.stream().filter(at -> at > second).count();
  }

  private Said saidOf(String shard) {
    return requireNonNullElse(said.get(shard), NOTHING);
  }
}
