package io.shardwatch.explain;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.review.ChangePlan;
import io.shardwatch.model.engine.review.DiskCheck;
import io.shardwatch.model.engine.review.OplogCheck;
import io.shardwatch.model.engine.review.Readiness;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.keys.QueryImpact;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.plan.Risk;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Says whether the cluster has what a plan needs. */
record ReadinessText(Review review, ChangePlan change) {
  private static final String NOT_READ = "not read";

  /** One check in words. */
  record Row(String name, Readiness result, String needed, String found) {}

  static Row of(DiskCheck disk) {
    Long needed = disk.neededBytes();
    Long free = disk.freeBytes();
    return new Row(
        "Disk space on " + disk.shard(),
        disk.result(),
        needed == null ? "unknown without sizes" : Figures.bytes((double) needed),
        free == null ? NOT_READ : Figures.bytes((double) free) + " free");
  }

  static Row of(OplogCheck oplog) {
    return new Row(
        "Oplog window", oplog.result(), Durations.describe(oplog.needed()), window(oplog));
  }

  Optional<Row> headroom() {
    return copies()
        ? Optional.of(
            new Row("I/O and CPU", Readiness.NOT_CHECKED, "under 50% and under 80%", NOT_READ))
        : Optional.empty();
  }

  /** Why the plan should not be run as things are. Once started, it uses the space itself. */
  List<String> blockers() {
    if (review.advice().progress() != PlanState.NOT_STARTED) {
      return List.of();
    }
    List<Row> rows = new ArrayList<>(change.disks().stream().map(ReadinessText::of).toList());
    Optional.ofNullable(change.oplog()).map(ReadinessText::of).ifPresent(rows::add);
    List<String> blockers = new ArrayList<>();
    rows.stream()
        .filter(row -> row.result == Readiness.FAILED)
        .forEach(
            row -> blockers.add("%s: %s needed, %s.".formatted(row.name, row.needed, row.found)));
    QueryImpact impact = change.impact();
    if (impact != null && impact.shareOf(QueryImpact.Harm.FAILS) > 0) {
      blockers.add("Known writes would fail under the new key.");
    }
    return blockers;
  }

  List<String> notes() {
    OplogCheck oplog = change.oplog();
    if (oplog == null) {
      return List.of("It writes no data, so it needs no disk space or oplog.");
    }
    Resources resources = review.collection().routing().resources();
    List<String> notes = new ArrayList<>();
    notes.add(
        copies()
            ? "A shard needs twice its part of the data and indexes, counted uncompressed."
            : "A shard needs room for what arrives and for any new index, counted uncompressed.");
    if (resources.disks() != null || resources.oplog() != null) {
      notes.add("The cluster was read at " + Instant.ofEpochSecond(resources.readAt()) + '.');
    }
    if (resources.disks() == null || resources.oplog() == null) {
      notes.add(
          "Disks are read from a sharded cluster with the role clusterMonitor, and the oplog window"
              + " with readAnyDatabase.");
    }
    if (oplog.result() == Readiness.NOT_CHECKED) {
      notes.add("rs.printReplicationInfo() on each shard's primary gives its oplog window.");
    }
    return notes;
  }

  /** The most that any shard needs, in one sentence. */
  String freeSpace() {
    return change.disks().stream()
        .map(DiskCheck::neededBytes)
        .filter(Objects::nonNull)
        .max(Long::compare)
        .map(most -> "At most, each shard needs " + Figures.bytes((double) most) + " free.")
        .orElse("Its size is not known, so free space was not checked.");
  }

  private boolean copies() {
    return review.plan().risks().contains(Risk.COPIES_THE_COLLECTION);
  }

  private static String window(OplogCheck oplog) {
    Resources.Oplog found = oplog.found();
    if (found == null) {
      return NOT_READ;
    }
    List<String> parts = new ArrayList<>();
    if (oplog.atLeast() > 0) {
      parts.add("at least " + Durations.describe(oplog.atLeast()));
    }
    Long under = oplog.under();
    if (under != null) {
      parts.add("under " + Durations.describe(under));
    }
    if (!found.rolledOver()) {
      parts.add("no oplog has filled up yet");
    }
    return parts.isEmpty() ? "a shard is too new to tell" : String.join(" and ", parts);
  }
}
