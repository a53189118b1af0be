package io.shardwatch.explain;

import static io.shardwatch.model.mongo.key.ShellSyntax.quote;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says how to watch a running plan, and how to stop it. Names reach a command only quoted. */
record OperatingText(Plan plan) {
  private static final String CONFIG = "db.getSiblingDB(\"config\")";
  private static final String OPERATIONS =
      "db.getSiblingDB(\"admin\").aggregate([{$currentOp: {allUsers: true}}, {$match: %s},"
          + " {$project: %s}])";

  /**
   * @param command one line for a second mongosh on mongos
   */
  record Instruction(String text, @Nullable String command) {}

  List<Instruction> watch() {
    List<Instruction> steps = new ArrayList<>();
    if (has(Step.CreateIndex.class)) {
      steps.add(
          new Instruction(
              "Each shard's progress with the index, for a user with clusterMonitor:",
              OPERATIONS.formatted(
                  "{ns: " + ns() + ", msg: /^Index Build/}", "{shard: 1, msg: 1}")));
    }
    if (plan.copies()) {
      steps.add(
          new Instruction(
              "Each shard's state, bytes copied and seconds left, for a user with clusterMonitor:",
              OPERATIONS.formatted(
                  "{ns: " + ns() + ", desc: /^Resharding/}",
                  "{shard: 1, donorState: 1, recipientState: 1, bytesCopied: 1, approxBytesToCopy:"
                      + " 1, remainingOperationTimeEstimatedSecs: 1}")));
    }
    if (moves()) {
      steps.add(
          new Instruction(
              "The script prints each piece that it has moved. The latest ones, with their bytes:",
              CONFIG
                  + ".changelog.find({ns: "
                  + ns()
                  + ", what: \"moveChunk.commit\"}, {_id: 0, time: 1, \"details.from\": 1,"
                  + " \"details.to\": 1, \"details.counts.clonedBytes\": 1}).sort({$natural:"
                  + " -1}).limit(5)"));
    }
    steps.add(new Instruction("The script prints Done once it has checked the result.", null));
    return steps;
  }

  List<Instruction> abort() {
    if (plan.copies()) {
      return List.of(
          new Instruction(
              "Closing the shell does not stop the copy. Until the copy commits, this does, and"
                  + " leaves the collection as it was:",
              "db.adminCommand({%s: %s})"
                  .formatted(
                      has(Step.Reshard.class) ? "abortReshardCollection" : "abortMoveCollection",
                      ns())));
    }
    List<Instruction> steps = new ArrayList<>();
    steps.add(
        new Instruction(
            "Press Ctrl-C in the script's shell. What it has done stays, and pasting it again goes"
                + " on from there."
                + (moves() ? " A piece that is under way moves whole or not at all." : ""),
            null));
    plan.stepsOf(Step.CreateIndex.class).forEach(index -> steps.add(dropping(index.key())));
    return steps;
  }

  /** MongoDB lets a hashed key's index be dropped, which would stop all balancing. */
  private Instruction dropping(KeyPattern key) {
    int dot = plan.namespace().indexOf('.');
    return new Instruction(
        "An index build can go on without the shell. This stops it and drops the script's index,"
            + " unless the key has been set:",
        ("if (!%s.collections.findOne({_id: %s, key: {$eq: %s}}))"
                + " db.getSiblingDB(%s).runCommand({dropIndexes: %s, index: %s})")
            .formatted(
                CONFIG,
                ns(),
                ScriptData.of(key),
                quote(plan.namespace().substring(0, dot)),
                quote(plan.namespace().substring(dot + 1)),
                quote(indexName(key))));
  }

  /** As create-index.js names it. By its key, this could drop an index of the user's own. */
  private static String indexName(KeyPattern key) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> key.fields().get(i) + (i == key.hashedField() ? "_hashed" : "_1"))
        .collect(Collectors.joining("_", "shardwatch_", ""));
  }

  private boolean moves() {
    return has(Step.MoveRange.class) || has(Step.Trade.class);
  }

  private boolean has(Class<? extends Step> kind) {
    return !plan.stepsOf(kind).isEmpty();
  }

  private String ns() {
    return quote(plan.namespace());
  }
}
