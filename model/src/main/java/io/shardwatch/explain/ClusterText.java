package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.RouterLoad;
import io.shardwatch.model.rules.CapacityRule;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.Resource;
import java.util.Locale;

/** Says how full the whole cluster or one of its routers is. */
public final class ClusterText {
  private ClusterText() {}

  /** True whether or not the symptom holds. */
  static String of(Symptom symptom) {
    if (symptom instanceof Symptom.BusyRouter busy) {
      return "The router %s has %s.".formatted(busy.subject(), loadOf(busy));
    }
    var filling = (Symptom.Filling) symptom;
    Symptom.FirstShard first = filling.first();
    return of(filling.headroom())
        + (first == null
            ? ""
            : " As the load is spread now, %s reaches its own capacity first, %s."
                .formatted(
                    first.shard(),
                    first.expectation().isReached() ? "and is there" : in(first.expectation())));
  }

  /** A clause about the past. */
  static String was(Symptom symptom) {
    if (symptom instanceof Symptom.BusyRouter busy) {
      return "it had " + loadOf(busy);
    }
    Headroom room = ((Symptom.Filling) symptom).headroom();
    return room.peak() == null
        ? "it was filling"
        : "it was at " + Figures.percent(room.peak() / room.capacity()) + " of " + limitOf(room);
  }

  public static String of(Headroom room) {
    Expectation full = room.full();
    Integer more = room.shardsToAdd();
    String verdict;
    if (full == null) {
      verdict =
          room.basis() == Headroom.Basis.TOO_LITTLE_HISTORY
              ? "It is not known when the cluster reaches %s."
              : "The cluster is not on course to reach %s.";
    } else if (full.isReached()) {
      verdict = "The cluster has reached %s.";
    } else {
      verdict =
          "Even if it is perfectly balanced, the cluster "
              + (room.basis() == Headroom.Basis.UNSURE_RISE ? "may" : "will")
              + " reach %s "
              + in(full)
              + '.';
    }
    String advice =
        more == null || more == 0
            ? ""
            : room.growthPerDay() == null
                ? " Its present load needs %s more."
                : " If that goes on, six months' room takes %s more.";
    return verdict.formatted(limitOf(room))
        + ' '
        + basisOf(room)
        + advice.formatted(Figures.plural(requireNonNullElse(more, 0), "shard"));
  }

  static String basisOf(Headroom room) {
    Double peak = room.peak();
    String level =
        peak == null
            ? ""
            : (room.resource() == Resource.DISK
                    ? "It uses %s. "
                    : "Its busiest ten minutes of the last day took %s. ")
                .formatted(amount(room.resource(), peak));
    String time = Durations.describe(room.trendSeconds());
    Double growth = room.growthPerDay();
    return (level
            + switch (room.basis()) {
              case TOO_LITTLE_HISTORY -> "Growth shows from 7 days of history on.";
              case LEVEL -> "The last " + time + " show no steady growth.";
              case GROWTH ->
                  "By the last %s, it grows by %s a day."
                      .formatted(time, share(requireNonNull(growth)));
              case UNSURE_RISE, RISE -> "It has been rising for " + time + '.';
              case FULL -> growth == null ? "" : "It grows by " + share(growth) + " a day.";
            })
        .strip();
  }

  public static String amount(Resource resource, double value) {
    Metric metric = resource.metric();
    return metric == null ? Figures.bytes(value) : new MetricText(metric).rate(value);
  }

  private static String limitOf(Headroom room) {
    String amount = amount(room.resource(), room.capacity());
    return room.resource() == Resource.DISK
        ? "%s of its disk space (%s)".formatted(Figures.percent(CapacityRule.USABLE_DISK), amount)
        : "its capacity of " + amount;
  }

  static String in(Expectation expected) {
    return "in about %s (%s to %s)"
        .formatted(
            Durations.describe(expected.at() - expected.madeAt()),
            Durations.describe(expected.earliest() - expected.madeAt()),
            Durations.describe(expected.latest() - expected.madeAt()));
  }

  private static String share(double growth) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * growth);
  }

  private static String loadOf(Symptom.BusyRouter busy) {
    RouterLoad router = busy.router();
    String load =
        busy.inOperations()
            ? Figures.amount(busy.load()) + " operations/s"
            : Figures.plural(router.connections(), "connection");
    Double peers = busy.peers();
    return peers == null
        ? "%s, which is %s of its limit of %s"
            .formatted(
                load,
                Figures.percent(busy.load() / router.connectionLimit()),
                Figures.count((double) router.connectionLimit()))
        : "%s, against %s on average on the other watched routers"
            .formatted(load, Figures.amount(peers));
  }
}
