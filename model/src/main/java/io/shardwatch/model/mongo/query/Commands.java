package io.shardwatch.model.mongo.query;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Finds the filters in MongoDB's commands. */
public final class Commands {
  /** A pipeline that starts with one of these does not look for stored documents. */
  private static final Pattern OTHER_SOURCE =
      Pattern.compile("\\$(changeStream|mergeCursors|documents|\\w+Stats|list\\w+|_internal\\w+)");

  private static final List<String> ON_ONE_COLLECTION =
      List.of(
          "find",
          "count",
          "distinct",
          "mapReduce",
          "mapreduce",
          "aggregate",
          "findAndModify",
          "findandmodify",
          "update",
          "delete");

  private Commands() {}

  /**
   * Empty for a command that selects no documents. The name is a command's first field, but a tool
   * that passes a log on may have reordered them.
   */
  public static String nameOf(BsonDocument command) {
    return ON_ONE_COLLECTION.stream()
        .filter(command::isString)
        .findFirst()
        .orElse(command.containsKey("bulkWrite") ? "bulkWrite" : "");
  }

  /** From a document of {@code $listSampledQueries}. */
  public static List<Statement> ofSample(BsonDocument sample) {
    return statementsOf(
        sample.getString("cmdName").getValue(),
        sample.getDocument("cmd"),
        sample.getString("ns", new BsonString("")).getValue());
  }

  /** Empty for a command that selects no documents, such as {@code insert} or {@code getMore}. */
  public static List<Statement> statementsOf(String name, BsonDocument command, String namespace) {
    return switch (name) {
      case "find", "count", "distinct", "mapReduce", "mapreduce" ->
          List.of(statement(namespace, command, null));
      case "aggregate" -> ofAggregation(command, namespace);
      case "findAndModify", "findandmodify" ->
          List.of(statement(namespace, command, WriteKind.FIND_AND_MODIFY));
      case "update" -> ofWrites(command, "updates", namespace);
      case "delete" -> ofWrites(command, "deletes", namespace);
      case "bulkWrite" -> ofWrites(command, "ops", namespace);
      default -> List.of();
    };
  }

  /** From one element of a write command, which is also how a shard reports each of them. */
  public static Statement ofWrite(BsonDocument write, String namespace) {
    boolean many =
        ConfigFields.flag(write, "multi")
            || (write.get("limit") instanceof BsonNumber limit && limit.intValue() == 0);
    if (ConfigFields.flag(write, "upsert")) {
      return statement(namespace, write, many ? WriteKind.UPSERT_MANY : WriteKind.UPSERT_ONE);
    }
    return statement(namespace, write, many ? WriteKind.MANY : WriteKind.ONE);
  }

  private static List<Statement> ofWrites(BsonDocument command, String field, String namespace) {
    List<BsonDocument> collections = ConfigFields.documents(command, "nsInfo");
    List<Statement> statements = new ArrayList<>();
    for (BsonDocument write : ConfigFields.documents(command, field)) {
      if (!write.containsKey("insert")) {
        statements.add(ofWrite(write, collectionOf(write, collections, namespace)));
      }
    }
    return statements;
  }

  /** A write of {@code bulkWrite} starts with the index of its collection. */
  private static String collectionOf(
      BsonDocument write, List<BsonDocument> collections, String otherwise) {
    return write.getOrDefault("update", write.get("delete")) instanceof BsonNumber index
            && index.intValue() >= 0
            && index.intValue() < collections.size()
        ? collections.get(index.intValue()).getString("ns").getValue()
        : otherwise;
  }

  /** Only the matches before any other work choose shards. A sort may stand between them. */
  private static List<Statement> ofAggregation(BsonDocument command, String namespace) {
    List<BsonDocument> stages = ConfigFields.documents(command, "pipeline");
    // A sampled aggregation has a filter in place of its pipeline.
    Statement whole = statement(namespace, command, null);
    if (stages.isEmpty()) {
      return List.of(whole);
    }
    BsonDocument first = stages.get(0);
    if (first.keySet().stream().anyMatch(OTHER_SOURCE.asMatchPredicate())) {
      return List.of();
    }
    if (first.get("$geoNear") instanceof BsonDocument near) {
      return List.of(whole.withFilter(filterOf(near)));
    }
    List<BsonDocument> leading =
        stages.stream()
            .takeWhile(stage -> stage.isDocument("$match") || stage.containsKey("$sort"))
            .toList();
    for (BsonDocument stage : leading) {
      whole = stage.containsKey("$sort") ? whole.sortedBy(firstFieldOf(stage.get("$sort"))) : whole;
    }
    List<BsonDocument> matches =
        leading.stream()
            .filter(stage -> stage.isDocument("$match"))
            .map(stage -> stage.getDocument("$match"))
            .toList();
    return List.of(
        switch (matches.size()) {
          case 0 -> whole;
          case 1 -> whole.withFilter(matches.get(0));
          default -> whole.withFilter(new BsonDocument("$and", new BsonArray(matches)));
        });
  }

  private static Statement statement(
      String namespace, BsonDocument source, @Nullable WriteKind kind) {
    boolean deletes =
        source.containsKey("limit")
            || source.containsKey("delete")
            || ConfigFields.flag(source, "remove");
    BsonValue update =
        source.getOrDefault("u", source.getOrDefault("updateMods", source.get("update")));
    List<String> updated = kind == null || deletes ? List.of() : UpdatedFields.of(update);
    return new Statement(
        namespace,
        filterOf(source),
        source.get("collation"),
        kind,
        updated,
        firstFieldOf(source.get("sort")));
  }

  /** Null for anything but a sort by fields. */
  public static @Nullable String firstFieldOf(@Nullable BsonValue sort) {
    return sort instanceof BsonDocument order
            && !order.isEmpty()
            && KeyPattern.isFieldPath(order.getFirstKey())
        ? order.getFirstKey()
        : null;
  }

  private static BsonDocument filterOf(BsonDocument source) {
    return Stream.of("filter", "q", "query")
        .filter(source::isDocument)
        .map(source::getDocument)
        .findFirst()
        .orElseGet(BsonDocument::new);
  }
}
