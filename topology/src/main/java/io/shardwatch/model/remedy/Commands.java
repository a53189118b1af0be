package io.shardwatch.model.remedy;

import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.ShellSyntax;
import io.shardwatch.model.routing.KeyRange;
import io.shardwatch.model.routing.ZoneRange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The mongosh commands for one collection. Every name and value is quoted. */
public record Commands(String namespace) {

  /**
   * Sizes are unknown here, so the server picks each step: given only a lower bound, moveRange
   * moves about one chunk size of data. The split at the upper bound keeps it from overshooting.
   */
  private static final List<String> MOVE_IN_STEPS =
      """
      function moveInSteps(ns, min, max, toShard) {
        const config = db.getSiblingDB("config"), uuid = config.collections.findOne({_id: ns}).uuid;
        const chunk = (where) => config.chunks.findOne({uuid, ...where});
        for (const at of [min, max]) if (!chunk({$or: [{min: at}, {max: at}]})) sh.splitAt(ns, at);
        for (let at = min; chunk({min: {$eq: at, $lt: max}}); at = chunk({min: at}).max) {
          if (chunk({min: at}).shard !== toShard) db.adminCommand({moveRange: ns, min: at, toShard});
        }
      }\
      """
          .lines()
          .toList();

  /** A range, and the shard that should hold it. */
  public record Placed(KeyRange range, String shard) {}

  public String createIndex(KeyPattern key) {
    int dot = namespace.indexOf('.');
    return "db.getSiblingDB(%s).getCollection(%s).createIndex(%s);"
        .formatted(
            ShellSyntax.quote(namespace.substring(0, dot)),
            ShellSyntax.quote(namespace.substring(dot + 1)),
            key);
  }

  public String refine(KeyPattern key) {
    return admin("refineCollectionShardKey", "key: " + key);
  }

  /**
   * @param ranges where the new ranges go, which needs MongoDB 8.0; none leaves it to the server
   */
  public String reshard(KeyPattern key, List<ZoneRange> zones, List<Placed> ranges) {
    return admin(
        "reshardCollection",
        "key: "
            + key
            + listed(
                "zones",
                zones.stream()
                    .map(zone -> bounded("zone", zone.zone(), key, zone.range()))
                    .toList())
            + listed(
                "shardDistribution",
                ranges.stream()
                    .map(placed -> bounded("shard", placed.shard, key, placed.range))
                    .toList()));
  }

  String redistribute(KeyPattern key) {
    return admin("reshardCollection", "key: " + key + ", forceRedistribution: true");
  }

  public String shard(KeyPattern key) {
    return admin("shardCollection", "key: " + key);
  }

  String moveCollection(String toShard) {
    return admin("moveCollection", "toShard: " + ShellSyntax.quote(toShard));
  }

  public String disableBalancing() {
    return "sh.disableBalancing(" + ShellSyntax.quote(namespace) + ");";
  }

  public List<String> move(KeyPattern key, List<Placed> ranges) {
    List<String> lines = new ArrayList<>(List.of(disableBalancing()));
    lines.addAll(MOVE_IN_STEPS);
    ranges.forEach(
        placed ->
            lines.add(
                "moveInSteps(%s, %s, %s, %s);"
                    .formatted(
                        ShellSyntax.quote(namespace),
                        key.describe(placed.range.min()),
                        key.describe(placed.range.max()),
                        ShellSyntax.quote(placed.shard))));
    return lines;
  }

  static List<String> boundsIn(KeyPattern key, List<Placed> ranges) {
    return ranges.stream()
        .flatMap(placed -> Stream.of(placed.range.min(), placed.range.max()))
        .map(key::describe)
        .distinct()
        .toList();
  }

  private static String bounded(String field, String name, KeyPattern key, KeyRange range) {
    return "{%s: %s, min: %s, max: %s}"
        .formatted(
            field, ShellSyntax.quote(name), key.describe(range.min()), key.describe(range.max()));
  }

  private static String listed(String option, List<String> items) {
    return items.isEmpty() ? "" : ", " + option + ": [" + String.join(", ", items) + ']';
  }

  private String admin(String command, String options) {
    return "db.adminCommand({%s: %s, %s});"
        .formatted(command, ShellSyntax.quote(namespace), options);
  }
}
