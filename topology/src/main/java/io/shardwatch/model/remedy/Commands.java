package io.shardwatch.model.remedy;

import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.ShellSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The mongosh commands for one collection. Every name and value is quoted. */
record Commands(String namespace) {

  /**
   * Sizes are unknown here, so the server picks each step: given only a lower bound, moveRange
   * moves about one chunk size of data. The split at the upper bound keeps it from overshooting.
   */
  private static final List<String> MOVE_IN_STEPS =
      """
      function moveInSteps(ns, min, max, toShard) {
        const config = db.getSiblingDB("config"), uuid = config.collections.findOne({_id: ns}).uuid;
        for (const at of [min, max]) if (!config.chunks.findOne({uuid, min: at})) sh.splitAt(ns, at);
        for (let at = min; !config.chunks.findOne({uuid, min: {$eq: at, $gte: max}}); at = config.chunks.findOne({uuid, min: at}).max) {
          db.adminCommand({moveRange: ns, min: at, toShard});
        }
      }\
      """
          .lines()
          .toList();

  String createIndex(KeyPattern key) {
    int dot = namespace.indexOf('.');
    return "db.getSiblingDB(%s).getCollection(%s).createIndex(%s);"
        .formatted(
            ShellSyntax.quote(namespace.substring(0, dot)),
            ShellSyntax.quote(namespace.substring(dot + 1)),
            key);
  }

  String refine(KeyPattern key) {
    return admin("refineCollectionShardKey", "key: " + key);
  }

  String reshard(KeyPattern key) {
    return admin("reshardCollection", "key: " + key);
  }

  String redistribute(KeyPattern key) {
    return admin("reshardCollection", "key: " + key + ", forceRedistribution: true");
  }

  String shard(KeyPattern key) {
    return admin("shardCollection", "key: " + key);
  }

  String moveCollection(String toShard) {
    return admin("moveCollection", "toShard: " + ShellSyntax.quote(toShard));
  }

  List<String> move(KeyPattern key, MovePlan plan) {
    List<String> lines =
        new ArrayList<>(List.of("sh.disableBalancing(" + ShellSyntax.quote(namespace) + ");"));
    lines.addAll(MOVE_IN_STEPS);
    plan.moves()
        .forEach(
            move ->
                lines.add(
                    "moveInSteps(%s, %s, %s, %s);"
                        .formatted(
                            ShellSyntax.quote(namespace),
                            key.describe(move.range().min()),
                            key.describe(move.range().max()),
                            ShellSyntax.quote(move.toShard()))));
    return lines;
  }

  static List<String> boundsIn(KeyPattern key, MovePlan plan) {
    return plan.moves().stream()
        .flatMap(move -> Stream.of(move.range().min(), move.range().max()))
        .map(key::describe)
        .distinct()
        .toList();
  }

  private String admin(String command, String options) {
    return "db.adminCommand({%s: %s, %s});"
        .formatted(command, ShellSyntax.quote(namespace), options);
  }
}
