package io.shardwatch.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardwatch.model.plan.Step;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A file of JavaScript functions, which a script includes only if one of its steps uses them.
 *
 * <p>The files are typed at mongosh's prompt, so they have no tabs, and no line starts with a dot.
 * mongosh rewrites code to wait for the server, with two gaps: a callback of an array method should
 * not call the server, and {@code try} misses the failure of a call that it returns directly.
 */
enum ScriptPart {
  COMMON("enableSharding", "listIndexes", "collStats"),
  NEW_KEY,
  CREATE_INDEX("createIndex", "find"),
  REFINE("refineCollectionShardKey"),
  SHARD_COLLECTION,
  RESHARD("reshardCollection"),
  MOVE_COLLECTION("moveCollection"),
  RANGES,
  SPLIT("splitChunk"),
  MOVE("splitChunk", "moveChunk"),
  ROUTES,
  TRADE,
  ZONES,
  PIN;

  private static final Map<Class<? extends Step>, List<ScriptPart>> BY_STEP =
      Map.of(
          Step.CreateIndex.class, List.of(NEW_KEY, CREATE_INDEX),
          Step.Refine.class, List.of(NEW_KEY, REFINE),
          Step.ShardCollection.class, List.of(NEW_KEY, SHARD_COLLECTION),
          Step.Reshard.class, List.of(NEW_KEY, RESHARD, RANGES, MOVE, ZONES),
          Step.MoveCollection.class, List.of(MOVE_COLLECTION),
          Step.Split.class, List.of(RANGES, SPLIT),
          Step.MoveRange.class, List.of(RANGES, MOVE, ROUTES),
          Step.Trade.class, List.of(RANGES, MOVE, ROUTES, TRADE),
          Step.Pin.class, List.of(RANGES, MOVE, ROUTES, ZONES, PIN));

  @SuppressWarnings("ImmutableEnumChecker") // Both lists are unmodifiable.
  private final List<String> actions;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> lines;

  ScriptPart(String... actions) {
    this.actions = List.of(actions);
    String file = "script/" + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".js";
    try (InputStream text = requireNonNull(ScriptPart.class.getResourceAsStream(file), file)) {
      lines = new String(text.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<ScriptPart> usedBy(Step step) {
    return requireNonNull(BY_STEP.get(step.getClass()), "no script for this kind of step");
  }

  /** MongoDB's names for the privileges that the functions need on the collection. */
  List<String> actions() {
    return actions;
  }

  List<String> lines() {
    return lines;
  }
}
