package io.shardwatch.explain;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Says what can go wrong with a plan. */
record RiskText(Plan plan) {
  static final String KEY_UPDATES =
      "An update that changes a field of the shard key must be a retryable write or in a"
          + " transaction, cannot be an updateMany, and can fail without the whole key in its"
          + " filter.";

  private static final String COPYING =
      "It copies the whole collection, which takes at least 5 minutes and blocks writes for"
          + " about 2 seconds at the end. It needs free space for twice the collection and its"
          + " indexes, I/O under 50%, CPU under 80% and about 24 hours of oplog. Until it ends,"
          + " updates and deletes of one document should name both keys. Atlas Search indexes"
          + " must be rebuilt after it.";

  private static final String ZONING =
      "The script only makes the zones. The balancer then moves the data, which loads the"
          + " shards, and needs the disk space for it. Add each later shard to one of the two"
          + " zones, or it gets nothing of this collection. removeShard fails for a zone's last"
          + " shard.";

  private static final String PINNING =
      "There is no cold data to trade back, so zones named "
          + ZoneRange.PIN_PREFIX
          + "SHARD pin the ranges. The balancer cannot move those until you remove the zone"
          + " ranges, and removeShard fails for a shard that has a pin.";

  List<String> sentences() {
    return plan.risks().stream().map(this::of).toList();
  }

  private String of(Risk risk) {
    return switch (risk) {
      case WRITES_MAY_FAIL ->
          "The new key is one-way, and shardwatch cannot tell whether the application's writes name"
              + " "
              + newFields()
              + ". "
              + failingWrites()
              + " Check that, then set confirmOneWay to true.";
      case UNSEEN_WRITES_MAY_FAIL ->
          "The new key is one-way. The unique indexes or known filters show that writes filter on "
              + newFields()
              + ". "
              + failingWrites();
      case FIELD_MAY_CHANGE ->
          "shardwatch cannot tell whether updates change "
              + newFields(field -> !field.equals("_id"))
              + ". "
              + KEY_UPDATES
              + " Check that, then set confirmOneWay to true.";
      case KEY_IS_UPDATED ->
          "Updates change a field of the current key, and can fail unless their filters also name "
              + newFields()
              + ". Check that, then set confirmOneWay to true.";
      case FIELD_UNSEEN ->
          "No write has shown "
              + newFields()
              + ", and stored documents do not prove that it divides today's writes. Check that the"
              + " documents written in one minute have many different values, then set"
              + " confirmOneWay to true.";
      case MOVES_FOLLOW ->
          "This moves nothing yet, since the values of "
              + newFields()
              + " are not known. After the refine the writes show them, and the next plan has the"
              + " moves.";
      case DEFAULT_COLLATION ->
          "The collection has a default collation, so a filter on a hashed or a text field of the"
              + " key counts only if it asks for collation {locale: \"simple\"}. "
              + failingWrites();
      case AGGREGATIONS_MAY_FAIL ->
          "A $merge into the collection fails unless its on fields, if it gives any, include the"
              + " whole new key."
              + (plan.start().key() == null ? " $out cannot write to a sharded collection." : "");
      case IDS_MAY_REPEAT -> repeatedIds();
      case INTERRUPTS_WRITES ->
          "A write that is running as the collection becomes sharded, such as a long updateMany,"
              + " can fail with error 175 (QueryPlanKilled) after changing some of its documents.";
      case MOVES_ADD_LOAD ->
          "Each move adds load to both of its shards, and briefly pauses the collection's writes on"
              + " the giving one. The script keeps to the balancer's window, if there is one.";
      case SPLITS_A_CHUNK ->
          "A split reads the chunk's index entries to find its middle. The balancer may then move"
              + " its halves, and their load with them.";
      case INDEXES_UNKNOWN ->
          "The indexes are not known, so the script looks for a unique one that blocks the key.";
      case QUERIES_MAY_SCATTER ->
          "No queries are known. Those that do not name the key's first field, and ranges over a"
              + " hashed one, will go to every shard.";
      case COPIES_THE_COLLECTION -> COPYING;
      case SIZES_UNKNOWN ->
          "Without sizes, no cold data is traded back. If the moves leave the shards three chunk"
              + " sizes apart, the balancer may undo part of them.";
      case PINNED -> PINNING;
      case MOVED_BY_THE_BALANCER -> ZONING;
      case BALANCER_OFF ->
          "Balancing is off for this collection or the whole cluster, and the plan leaves it off.";
      case MIGRATIONS_FORBIDDEN -> forbiddenMigrations();
      case BALANCER_AT_WORK ->
          "The bytes stay uneven, so the balancer will go on moving ranges of its own choice, and"
              + " may shift load with them.";
      case STAYS_HOT -> "This is not enough to cool the shard. Add a shard, or lower the load.";
      case ADDS_TO_A_HOT_SHARD ->
          "This gives load to a shard that is hot or heating, so cool that shard first.";
      case NO_CLUSTER_YET ->
          "This needs a sharded cluster first. Put its shards' names in the script.";
    };
  }

  private String forbiddenMigrations() {
    return "Migrations of this collection are forbidden, so the script stops before any change."
        + " Find out why, then allow them with "
        + ImbalanceText.allowMigrations(plan.namespace(), true)
        + ". That lets the balancer move its ranges too, if it is on.";
  }

  private String repeatedIds() {
    return "The application seems to set its own _id values, and MongoDB keeps those unique only"
        + " within a shard. Documents that differ in the shard key can share an _id without a"
        + " duplicate key error"
        + (plan.cure() == Remedy.RESHARD ? ", and the reshard can fail if any already do." : ".");
  }

  private String failingWrites() {
    String version = plan.start().serverVersion();
    String always = "an updateMany that upserts";
    String older = "every upsert and findAndModify, and a single update or delete without _id,";
    if (version.isEmpty()) {
      return "Without the whole key in its filter, "
          + always
          + " fails, and before MongoDB 7.1 "
          + older
          + " can too.";
    }
    return "On MongoDB "
        + version
        + ", "
        + (ClusterShape.isAtLeast(version, 7, 1)
            ? always
                + " fails without the whole key in its filter, and other such writes may go to"
                + " several shards."
            : older + " can fail without the whole key in its filter.");
  }

  private String newFields() {
    return newFields(field -> true);
  }

  private String newFields(Predicate<String> wanted) {
    KeyPattern old = plan.start().key();
    return plan.newKey().stream()
        .flatMap(key -> key.fields().stream())
        .filter(field -> old == null || !old.fields().contains(field))
        .filter(wanted)
        .collect(Collectors.joining(" and "));
  }
}
