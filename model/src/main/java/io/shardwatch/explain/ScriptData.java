package io.shardwatch.explain;

import static io.shardwatch.model.mongo.key.ShellSyntax.quote;
import static java.util.Objects.requireNonNull;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The constants at the top of a script, which say all that is particular to its plan. */
final class ScriptData {
  private static final Pattern MAJOR_MINOR = Pattern.compile("\\d+\\.\\d+");

  /** A millionth of a terabyte is well under a chunk. */
  private static final int SHARE_DECIMALS = 6;

  private final Plan plan;
  private final KeyValues values;
  private final List<String> lines = new ArrayList<>();

  private ScriptData(Plan plan, KeyValues values) {
    this.plan = plan;
    this.values = values;
  }

  static List<String> of(Plan plan, KeyValues values) {
    var data = new ScriptData(plan, values);
    data.collection();
    plan.stepsOf(Step.Reshard.class).forEach(data::reshard);
    plan.stepsOf(Step.MoveCollection.class).forEach(data::moveCollection);
    data.ranges();
    data.ownZones();
    return data.lines;
  }

  static String of(@Nullable KeyPattern key) {
    return key == null ? "null" : ShellSyntax.of(key.definition());
  }

  /** As the console lists it, from 1. */
  static int numberOf(Step step, Plan plan) {
    return plan.steps().indexOf(step) + 1;
  }

  private void collection() {
    UUID uuid = plan.start().uuid();
    Matcher version = MAJOR_MINOR.matcher(plan.start().serverVersion());
    lines.add("const ns = " + quote(plan.namespace()) + ';');
    lines.add(
        "const before = {key: %s, uuid: %s, version: %s};"
            .formatted(
                of(plan.start().key()),
                uuid == null ? null : "UUID(\"" + uuid + "\")",
                version.lookingAt() ? quote(version.group()) : null));
    lines.add("const plannedByFcv = " + version.matches() + ';');
    lines.add("const key = " + of(plan.key()) + ';');
    lines.add("const steps = " + plan.steps().size() + ';');
  }

  private void reshard(Step.Reshard reshard) {
    list(
        "placement",
        reshard.placement(),
        placed -> "{%s, to: %s}".formatted(bounds(placed.range()), quote(placed.shard())));
    list(
        "zones",
        reshard.zones(),
        zone -> "{%s, zone: %s}".formatted(bounds(zone.range()), quote(zone.zone())));
    if (plan.stepsOf(Step.Pin.class).isEmpty()) {
      lines.add("const pins = [];");
    }
  }

  private void moveCollection(Step.MoveCollection move) {
    lines.add(
        "const fromShard = %s, toShard = %s;"
            .formatted(quote(move.fromShard()), quote(move.toShard())));
  }

  private void ranges() {
    List<Step.Split> splits = plan.stepsOf(Step.Split.class);
    List<Step.MoveRange> moves = plan.stepsOf(Step.MoveRange.class);
    List<Step.Trade> trades = plan.stepsOf(Step.Trade.class);
    List<Step.Pin> pins = plan.stepsOf(Step.Pin.class);
    if (!splits.isEmpty()) {
      list(
          "jumboChunks",
          splits,
          split -> "{%s, step: %d}".formatted(bounds(split.chunk()), numberOf(split, plan)));
    }
    if (moves.isEmpty() && trades.isEmpty() && pins.isEmpty()) {
      return;
    }
    list("moves", moves, move -> route(move, move.range(), move.fromShard(), move.toShard()));
    if (!trades.isEmpty()) {
      lines.add("// Cold data goes the other way, but only until each shard has its byte share.");
    }
    list(
        "trades",
        trades,
        trade ->
            route(
                trade,
                new KeyRange(trade.range().min(), trade.spareUntil()),
                trade.fromShard(),
                trade.toShard()));
    if (!trades.isEmpty()) {
      byteShares();
    }
    if (!pins.isEmpty()) {
      list(
          "pins",
          pins,
          pin ->
              "{%s, to: %s, zone: %s, step: %d}"
                  .formatted(
                      bounds(pin.range()),
                      quote(pin.shard()),
                      quote(ZoneRange.PIN_PREFIX + pin.shard()),
                      numberOf(pin, plan)));
    }
  }

  private void ownZones() {
    List<Step.Zone> zones = plan.stepsOf(Step.Zone.class);
    if (!zones.isEmpty()) {
      list(
          "ownZones",
          zones,
          zone ->
              "{%s, zone: %s, shards: [%s], step: %d}"
                  .formatted(
                      bounds(zone.range().range()),
                      quote(zone.range().zone()),
                      String.join(", ", zone.shards().stream().map(shard -> quote(shard)).toList()),
                      numberOf(zone, plan)));
    }
  }

  private void byteShares() {
    List<String> shares = new ArrayList<>();
    new TreeMap<>(plan.effect().byteShares())
        .forEach(
            (shard, share) ->
                shares.add(
                    "[%s, %s]"
                        .formatted(
                            quote(shard),
                            BigDecimal.valueOf(share)
                                .setScale(SHARE_DECIMALS, RoundingMode.HALF_EVEN)
                                .stripTrailingZeros()
                                .toPlainString())));
    lines.add("const byteShares = new Map([" + String.join(", ", shares) + "]);");
  }

  private String route(Step step, KeyRange range, String from, String to) {
    return "{%s, from: %s, to: %s, step: %d}"
        .formatted(bounds(range), quote(from), quote(to), numberOf(step, plan));
  }

  private String bounds(KeyRange range) {
    return "min: " + bound(range.min()) + ", max: " + bound(range.max());
  }

  private String bound(KeyValue bound) {
    return values.bound(requireNonNull(plan.key(), "a range needs a shard key"), bound);
  }

  private <T> void list(String name, List<T> items, Function<T, String> text) {
    if (items.isEmpty()) {
      lines.add("const " + name + " = [];");
      return;
    }
    lines.add("const " + name + " = [");
    items.forEach(item -> lines.add("  " + text.apply(item) + ','));
    lines.add("];");
  }
}
