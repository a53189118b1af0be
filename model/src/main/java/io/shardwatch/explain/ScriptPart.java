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
import java.util.stream.Stream;

/**
 * A file of JavaScript functions, which a script includes only if one of its steps uses them.
 *
 * <p>mongosh rewrites code to wait for the server, with two gaps: a callback of an array method
 * should not call the server, and {@code try} misses the failure of a call that it returns
 * directly.
 */
enum ScriptPart {
  COMMON("enableSharding", "listIndexes", "collStats"),
  REPORT,
  COMMANDS,
  DISK,
  COPY,
  NEW_KEY,
  CREATE_INDEX("createIndex", "find"),
  REFINE("refineCollectionShardKey"),
  SHARD_COLLECTION,
  RESHARD("reshardCollection"),
  MOVE_COLLECTION("moveCollection"),
  RANGES,
  SPLIT("splitChunk"),
  SIZES("find"),
  PACE,
  MOVE("splitChunk", "moveChunk"),
  ROUTES,
  TRADE,
  ZONES,
  PIN,
  OWN_ZONES;

  private static final Map<Class<? extends Step>, List<ScriptPart>> BY_STEP =
      Map.of(
          Step.CreateIndex.class,
          List.of(DISK, NEW_KEY, CREATE_INDEX),
          Step.Refine.class,
          List.of(NEW_KEY, REFINE),
          Step.ShardCollection.class,
          List.of(NEW_KEY, SHARD_COLLECTION),
          Step.Reshard.class,
          moving(COPY, NEW_KEY, RESHARD, ZONES),
          Step.MoveCollection.class,
          List.of(DISK, COPY, MOVE_COLLECTION),
          Step.Split.class,
          List.of(RANGES, SPLIT),
          Step.MoveRange.class,
          moving(ROUTES),
          Step.Trade.class,
          moving(ROUTES, TRADE),
          Step.Zone.class,
          List.of(ZONES, OWN_ZONES),
          Step.Pin.class,
          moving(ROUTES, ZONES, PIN));

  @SuppressWarnings("ImmutableEnumChecker") // Both lists are unmodifiable.
  private final List<String> actions;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> lines;

  ScriptPart(String... actions) {
    this.actions = List.of(actions);
    String file = "script/" + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".js";
    try (InputStream text = requireNonNull(ScriptPart.class.getResourceAsStream(file), file)) {
      // At mongosh's prompt, a line that starts with a dot is taken for a command.
      lines = new String(text.readAllBytes(), UTF_8).replaceAll("\n *(?=\\.)", "").lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<ScriptPart> moving(ScriptPart... more) {
    return Stream.concat(Stream.of(DISK, RANGES, SIZES, PACE, MOVE), Stream.of(more)).toList();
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
