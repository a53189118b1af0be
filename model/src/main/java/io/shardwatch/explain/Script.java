package io.shardwatch.explain;

import static io.shardwatch.model.mongo.key.ShellSyntax.quote;

import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A plan as a mongosh script: its switches, its data, its steps, then the functions that they use.
 *
 * <p>It is one statement, because mongosh's prompt goes on to the next one after a failure.
 */
public final class Script {
  private static final String DRY_RUN = "const dryRun = ";

  private final Plan plan;
  private final Set<ScriptPart> parts;
  private final List<String> lines = new ArrayList<>();

  private Script(Plan plan) {
    this.plan = plan;
    parts = EnumSet.of(ScriptPart.COMMON, ScriptPart.REPORT, ScriptPart.COMMANDS);
    plan.steps().forEach(step -> parts.addAll(ScriptPart.usedBy(step)));
  }

  /** A plan without steps has none, or one command that gathers evidence. */
  public static List<String> of(Plan plan, KeyValues values) {
    return plan.steps().isEmpty() ? NoRemedyText.commands(plan) : new Script(plan).write(values);
  }

  /** The same script, with its switch set so that it changes nothing. */
  public static String asDryRun(String script) {
    return script.replace('\n' + DRY_RUN + "false;", '\n' + DRY_RUN + "true;");
  }

  /** Whether its script has the switch that moves the data back. */
  public static boolean canUndo(Plan plan) {
    return new Script(plan).canBeUndone();
  }

  private List<String> write(KeyValues values) {
    lines.add("(function () {");
    lines.add("// Paste all of this into mongosh, or run it with mongosh --file.");
    lines.add("// If it is interrupted, run it again, and it goes on from where it was.");
    switches();
    lines.add("");
    lines.addAll(ScriptData.of(plan, values));
    lines.add("");
    lines.add("function main() {");
    call("checkCluster(" + actions() + ")");
    callIf(parts.contains(ScriptPart.COPY), "awaitCopy()");
    callIf(has(Step.Pin.class) || has(Step.Zone.class), "checkZonePrivilege()");
    callIf(parts.contains(ScriptPart.MOVE), "checkMigrations()");
    if (canBeUndone()) {
      undo();
    }
    checks();
    changes();
    lines.add("}");
    lines.add("");
    lines.add("// The rest is the same in every plan with such steps.");
    parts.forEach(part -> lines.addAll(part.lines()));
    lines.add("run(main);");
    lines.add("})();");
    return List.copyOf(lines);
  }

  private void switches() {
    lines.add("// Set true to make every check and print every command, and change nothing.");
    lines.add(DRY_RUN + "false;");
    if (plan.needsConfirmation()) {
      lines.add("// A new shard key cannot be taken back. Read the plan's risks, then set true.");
      lines.add("const confirmOneWay = false;");
    }
    if (canBeUndone()) {
      lines.add(
          has(Step.Zone.class)
              ? "// Set true to remove the zones."
              : "// Set true to move the data back. Keys and indexes stay as they are.");
      lines.add("const undo = false;");
    }
    if (parts.contains(ScriptPart.PACE)) {
      lines.add(
          "// Keep to the balancer's window and throttles. The window is in the config servers'"
              + " time zone.");
      lines.add("const followBalancer = true, windowTimeZone = \"UTC\";");
      lines.add("// Rest for this long after each piece that has moved.");
      lines.add("const pauseSeconds = 0;");
    }
    if (parts.contains(ScriptPart.DISK)) {
      lines.add("// Set true to go on although a shard seems to lack the disk space.");
      lines.add("const ignoreDisk = false;");
    }
  }

  private boolean canBeUndone() {
    return !has(Step.Reshard.class)
        && (placesRanges() || has(Step.MoveCollection.class) || has(Step.Zone.class));
  }

  private void undo() {
    lines.add("  if (undo) {");
    if (has(Step.MoveCollection.class)) {
      call("  moveCollection(toShard, fromShard)");
    } else if (has(Step.Zone.class)) {
      call("  checkCollection()");
      call("  removeOwnZones()");
    } else {
      call("  checkCollection()");
      if (has(Step.SetKey.class)) {
        call("  if (!hasKey(key)) return say(\"Done: nothing had been moved.\")");
      }
      call("  checkRanges(backwards())");
      call("  checkDiskForMoves(backwards())");
      callIf(has(Step.Pin.class), "  removePins(pins)");
      call("  cutPins(backwards())");
      call("  move(backwards(), fullestFirst)");
    }
    call("  return finish()");
    lines.add("  }");
  }

  private void checks() {
    if (has(Step.Reshard.class)) {
      call("checkCollection(isResharded())");
    } else if (has(Step.MoveCollection.class)) {
      call("checkCollection(holder() === toShard)");
    } else {
      call("checkCollection()");
    }
    callIf(has(Step.SetKey.class), "checkUniqueIndexes()");
    callIf(has(Step.Reshard.class), "checkPlacement()");
    callIf(placesRanges() && !has(Step.Reshard.class), "checkRanges([...moves, ...trades])");
    callIf(has(Step.Pin.class), "checkPins()");
    callIf(has(Step.Zone.class), "checkOwnZones()");
    String buildsIndex = has(Step.CreateIndex.class) ? "!hasKey(key)" : "false";
    if (placesRanges() && !has(Step.Reshard.class)) {
      call("checkDiskForMoves([...moves, ...trades], " + buildsIndex + ")");
    } else if (has(Step.CreateIndex.class)) {
      call("checkDisk(new Map(), " + buildsIndex + ")");
    }
    callIf(
        plan.needsConfirmation(),
        "checkConfirmed(confirmOneWay, \"Read the plan's risks, then set"
            + " confirmOneWay to true.\")");
  }

  private void changes() {
    plan.stepsOf(Step.CreateIndex.class)
        .forEach(index -> take(index, "createIndex(" + ScriptData.of(index.key()) + ")"));
    plan.stepsOf(Step.Refine.class).forEach(step -> take(step, "refine()"));
    plan.stepsOf(Step.ShardCollection.class).forEach(step -> take(step, "shardCollection()"));
    plan.stepsOf(Step.Reshard.class).forEach(step -> take(step, "reshard()"));
    plan.stepsOf(Step.MoveCollection.class)
        .forEach(step -> take(step, "moveCollection(fromShard, toShard)"));
    callIf(has(Step.Zone.class), "addOwnZones()");
    callIf(has(Step.Split.class), "splitJumboChunks()");
    callIf(placesRanges(), "cutPins([...moves, ...trades])");
    // Pins go before moves, so that the balancer never takes back a range that has just moved.
    callIf(has(Step.Pin.class), "addPins()");
    if (has(Step.Trade.class)) {
      call("move(moves, keepingBytesEven, trades)");
    } else if (placesRanges()) {
      call("move(moves)");
    }
    call("finish()");
  }

  /** The privileges on the collection that the steps need. */
  private String actions() {
    return parts.stream()
        .flatMap(part -> part.actions().stream())
        .distinct()
        .map(action -> quote(action))
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private boolean placesRanges() {
    return has(Step.MoveRange.class) || has(Step.Trade.class) || has(Step.Pin.class);
  }

  private boolean has(Class<? extends Step> kind) {
    return !plan.stepsOf(kind).isEmpty();
  }

  private void take(Step step, String call) {
    call("progress.step = " + ScriptData.numberOf(step, plan));
    call(call);
  }

  private void callIf(boolean needed, String call) {
    if (needed) {
      call(call);
    }
  }

  private void call(String call) {
    lines.add("  " + call + ';');
  }
}
