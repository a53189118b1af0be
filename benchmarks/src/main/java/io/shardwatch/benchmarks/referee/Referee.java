package io.shardwatch.benchmarks.referee;

import io.shardwatch.simulation.Scenario;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bson.BsonInt32;
import org.jspecify.annotations.Nullable;

/** Checks what alerts say of the load. It shares no judging code with the monitor. */
public final class Referee {
  private static final int MINUTE = Truth.MINUTE;

  /** A firing alert goes on down to this share of its line. Rounding takes another hundredth. */
  private static final double STILL_HOT = 0.79;

  /** A cause may be this old, since an alert's labels change only every two minutes. */
  private static final int CAUSE_SECONDS = 180;

  private static final double SHARE_TOLERANCE = 0.05;

  /** A blamed collection takes this many times as much on the shard as on its median peer. */
  private static final double STANDS_OUT = 1.25;

  private static final Pattern HEAVY_VALUE =
      Pattern.compile("because \\{k: (\\d+)} takes ([\\d.]+)% of the writes");
  private static final Pattern PAST_RATE = Pattern.compile("peaked at ([\\d.]+) writes/s");

  private final History history;
  private final Truth truth;
  private final List<Playthrough.Statement> statements;
  private final @Nullable ScriptRun run;
  private final Rulings rulings = new Rulings();

  private Referee(History history) {
    this.history = history;
    var played = new Playthrough(history);
    truth = played.truth();
    statements = played.statements();
    run = played.run();
    rulings.addAll(played.ofTheWholeCluster());
  }

  public static Rulings onHistories(long firstSeed, int count) {
    return onHistories(firstSeed, count, played -> {});
  }

  /**
   * @param progress is told how many have been played, from any thread
   */
  public static Rulings onHistories(long firstSeed, int count, IntConsumer progress) {
    var all = new Rulings();
    var played = new AtomicInteger();
    LongStream.range(firstSeed, firstSeed + count)
        .parallel()
        .mapToObj(
            seed -> {
              Rulings rulings = on(History.of(seed));
              progress.accept(played.incrementAndGet());
              return rulings;
            })
        .forEachOrdered(all::addAll);
    return all;
  }

  private static Rulings on(History history) {
    var rulings = new Rulings();
    try {
      rulings.addAll(new Referee(history).rule());
      rulings.add(Claim.NO_CRASH, true, history::toString);
    } catch (RuntimeException crash) {
      rulings.add(
          Claim.NO_CRASH,
          false,
          () -> crash + " at " + Arrays.toString(crash.getStackTrace()) + " in " + history);
    }
    return rulings;
  }

  private Rulings rule() {
    for (Playthrough.Statement statement : statements) {
      var said = new Said(history, statement, rulings);
      if (said.is("state", "resolved")) {
        ruleOnTheEnd(said);
        new OutcomeReferee(truth, said).rule();
      } else if (said.is("condition", "holds")) {
        ruleOnTheLoad(said);
        new ExecutionReferee(run, said).rule();
        new PlanReferee(history, truth, said).rule(alertedShardsAt(statement.time()));
      }
    }
    IntStream.range(0, history.shards())
        .mapToObj(Scenario::shardName)
        .forEach(this::ruleOnLongHeat);
    return rulings;
  }

  private void ruleOnTheLoad(Said said) {
    long at = said.time("at");
    if (said.is("kind", "plan_stalled")) {
      return;
    }
    double figure = said.number("/figures/writesPerSecond");
    if (said.is("kind", "hot_shard")) {
      double line = truth.hotLine(said.shard(), at);
      said.rule(
          Claim.SHARD_IS_HOT,
          !said.is("severity", "info") && truth.rateOn(said.shard(), at) >= STILL_HOT * line,
          "line " + line);
      ruleOnTheCause(said, at);
      if (said.json().has("tenant")) {
        ruleOnTheTenant(said, at);
      }
    } else if (said.text("summary").matches(".* (will|may) reach .*")) {
      said.rule(Claim.WILL_REACH, figure <= said.number("/figures/limit"), "it is there");
    }
    // The slice in which a feed falls silent without notice looks whole.
    boolean whole =
        history.outage() == null || !history.outage().covers(at - 1 - Playthrough.START);
    if (said.text("kind").startsWith("hot_shard") && whole) {
      // A forecast is made at each whole minute.
      double rate =
          truth.rateOn(said.shard(), said.is("kind", "hot_shard") ? at : at - at % MINUTE);
      said.rule(Claim.FIGURES_AGREE, Math.abs(figure - rate) < 0.1, "it took " + rate);
    }
  }

  private void ruleOnTheCause(Said said, long at) {
    Predicate<Truth.Write> blamed = write -> write.namespace().equals(said.text("namespace"));
    Matcher heavy = HEAVY_VALUE.matcher(said.text("summary"));
    boolean namesAValue = heavy.find();
    LongPredicate holdsAt =
        time -> {
          if (namesAValue) {
            var value = new BsonInt32(Integer.parseInt(heavy.group(1)));
            double share =
                truth.rate(time, blamed.and(write -> value.equals(write.fields().get("k"))))
                    / truth.rate(time, blamed);
            return Math.abs(share - Double.parseDouble(heavy.group(2)) / 100) <= SHARE_TOLERANCE;
          }
          boolean swept =
              history.surges().stream()
                  .anyMatch(
                      surge ->
                          surge.kind() == History.Surge.Kind.SWEEP
                              && surge.namespace().equals(said.text("namespace"))
                              && surge.from() < time - Playthrough.START
                              && time - Playthrough.START < surge.until() + MINUTE);
          ToDoubleFunction<String> on =
              shard -> truth.rate(time, blamed.and(write -> write.shard().equals(shard)));
          double[] peers = truth.peersOf(said.shard()).mapToDouble(on).sorted().toArray();
          return (swept || !said.is("cause", "sweep"))
              && on.applyAsDouble(said.shard()) > STANDS_OUT * peers[(peers.length - 1) / 2];
        };
    said.rule(Claim.CAUSE, slices(at - CAUSE_SECONDS, at).anyMatch(holdsAt), "it never held");
  }

  /** Its share is of the shard's writes, in the collections whose key starts with its field. */
  private void ruleOnTheTenant(Said said, long at) {
    String field = said.json().at("/tenant/field").asText();
    var value = new BsonInt32(said.json().at("/tenant/value").asInt());
    LongToDoubleFunction shareAt =
        time -> {
          List<String> keyed =
              History.COLLECTIONS.stream()
                  .filter(name -> truth.layoutAt(name, time).key().fields().get(0).equals(field))
                  .toList();
          return truth.rate(
                  time,
                  write ->
                      write.shard().equals(said.shard())
                          && keyed.contains(write.namespace())
                          && value.equals(write.fields().get(field)))
              / truth.rateOn(said.shard(), time);
        };
    said.rule(
        Claim.TENANT,
        slices(at - CAUSE_SECONDS, at)
            .mapToDouble(shareAt)
            .anyMatch(share -> Math.abs(share - said.number("/tenant/share")) <= SHARE_TOLERANCE),
        said.json().path("tenant") + " had " + shareAt.applyAsDouble(at));
  }

  private void ruleOnTheEnd(Said said) {
    if (said.is("kind", "hot_shard")) {
      long at = said.time("at");
      said.rule(
          Claim.RESOLVED,
          slices(at - MINUTE, at).noneMatch(time -> truth.isHot(said.shard(), time)),
          "the shard was hot");
      // A shard can cool as its peers rise, and take more afterwards.
      ToDoubleFunction<LongPredicate> peak =
          when ->
              slices(said.time("since"), at)
                  .filter(when)
                  .mapToDouble(time -> truth.rateOn(said.shard(), time))
                  .max()
                  .orElse(0);
      double whileHot = peak.applyAsDouble(time -> truth.isHot(said.shard(), time));
      double atAnyTime = peak.applyAsDouble(time -> true);
      Matcher past = PAST_RATE.matcher(said.text("summary"));
      double stated = past.find() ? Double.parseDouble(past.group(1)) : Double.NaN;
      said.rule(
          Claim.FIGURES_AGREE,
          stated <= atAnyTime + 1 && (history.outage() != null || stated >= whileHot - 1),
          "its peak was " + whileHot);
    }
  }

  private void ruleOnLongHeat(String shard) {
    History.Outage outage = history.outage();
    long coolAt = Playthrough.START;
    for (long time = coolAt + MINUTE;
        time < Playthrough.START + History.SECONDS;
        time += MINUTE / 2) {
      long now = time;
      if (!truth.isHot(shard, now) || (outage != null && outage.covers(now - Playthrough.START))) {
        coolAt = now;
      } else if (now - coolAt >= 10 * MINUTE) {
        rulings.add(
            Claim.LONG_HEAT_HAS_AN_ALERT,
            statements.stream()
                .anyMatch(
                    said ->
                        now - MINUTE <= said.time()
                            && said.time() <= now
                            && said.alert().path("id").asText().equals("c/hot_shard/" + shard)),
            () ->
                "%s had no alert at %d s in %s".formatted(shard, now - Playthrough.START, history));
      }
    }
  }

  /** Those that the list of alerts calls hot or heating. */
  private Set<String> alertedShardsAt(long time) {
    return statements.stream()
        .filter(said -> said.time() == time)
        .map(Playthrough.Statement::alert)
        .filter(
            alert ->
                alert.path("kind").asText().startsWith("hot_shard")
                    && alert.path("condition").asText().equals("holds"))
        .map(alert -> alert.path("shard").asText())
        .collect(Collectors.toSet());
  }

  static LongStream slices(long first, long last) {
    return LongStream.iterate(first, time -> time <= last, time -> time + 10);
  }
}
