package io.shardwatch.connectors;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonValue;

/** The change stream pipeline that lets only key fields and sizes leave MongoDB. */
public final class ChangePipeline {
  /**
   * Index and validator events are left out, because even their tokens hold field values. The
   * regular expression keeps MongoDB from also testing each oplog entry against a slower rewrite of
   * this.
   */
  private static final String EVENT_TYPES =
      "{operationType: {$in: ['insert', 'update', 'replace', 'delete',"
          + " /^(drop|rename|dropDatabase)$/]}}";

  private static final String PROJECTION =
      "{operationType: 1, clusterTime: 1, ns: 1, to: 1, collectionUUID: 1, documentKey: 1,"
          + " documentSize: {$bsonSize: '$fullDocument'},"
          + " updateSize: {$bsonSize: '$updateDescription.updatedFields'}}";

  /**
   * For an update, the names of the key fields that it touches. %s lists the candidates' fields.
   */
  private static final String CHANGED_FIELDS =
      """
      {$cond: [{$ne: ['$operationType', 'update']}, '$$REMOVE', {$let: {
        vars: {paths: {$concatArrays: [
          {$map: {input: {$objectToArray: '$updateDescription.updatedFields'}, in: '$$this.k'}},
          '$updateDescription.removedFields']}},
        in: {$filter: {
          input: {$concatArrays: [{$map: {input: {$objectToArray: '$documentKey'}, in: '$$this.k'}}, %s]},
          as: 'field',
          cond: {$anyElementTrue: [{$map: {input: '$$paths', in: {$or: [
            {$eq: [{$indexOfBytes: [{$concat: ['$$this', '.']}, {$concat: ['$$field', '.']}]}, 0]},
            {$eq: [{$indexOfBytes: ['$$field', {$concat: ['$$this', '.']}]}, 0]}]}}}]}}}}}]}\
      """;

  private ChangePipeline() {}

  /** Of one feed among several. */
  static List<BsonDocument> of(Scope scope, Feed feed) {
    BsonDocument part = within(feed.only(), feed.except(), new BsonDocument());
    List<BsonDocument> stages =
        part.isEmpty()
            ? of(scope)
            : Stream.concat(Stream.of(new BsonDocument("$match", part)), of(scope).stream())
                .toList();
    String database = feed.database();
    return database == null
        ? stages
        : stages.stream().map(stage -> passingTheEnd(stage, database)).toList();
  }

  /**
   * Dropping a database ends its stream with an {@code invalidate} event. That has no namespace,
   * and the connector sends no event without one.
   */
  private static BsonDocument passingTheEnd(BsonDocument stage, String database) {
    if (stage.containsKey("$match")) {
      var either =
          new BsonArray(
              List.of(
                  stage.getDocument("$match"),
                  BsonDocument.parse("{operationType: 'invalidate'}")));
      return new BsonDocument("$match", new BsonDocument("$or", either));
    }
    var namespace =
        new BsonArray(
            List.of(
                new BsonString("$ns"), literal(new BsonDocument("db", new BsonString(database)))));
    return new BsonDocument(
        "$project",
        stage.getDocument("$project").clone().append("ns", new BsonDocument("$ifNull", namespace)));
  }

  public static List<BsonDocument> of(Scope scope) {
    BsonDocument match = within(scope.include(), scope.exclude(), BsonDocument.parse(EVENT_TYPES));
    BsonDocument projection = BsonDocument.parse(PROJECTION);
    String candidateFields = "[]";
    if (!scope.candidates().isEmpty()) {
      BsonDocument documents =
          byCollection(scope, ChangePipeline::pick, new BsonString("$$REMOVE"));
      projection.put(
          "fullDocument",
          new BsonDocument(
              "$cond",
              new BsonArray(
                  List.of(
                      BsonDocument.parse("{$in: ['$operationType', ['insert', 'replace']]}"),
                      documents,
                      new BsonString("$$REMOVE")))));
      candidateFields =
          byCollection(
                  scope,
                  fields -> literal(new BsonArray(fields.stream().map(BsonString::new).toList())),
                  new BsonArray())
              .toJson();
    }
    projection.put("changedFields", BsonDocument.parse(CHANGED_FIELDS.formatted(candidateFields)));
    return List.of(new BsonDocument("$match", match), new BsonDocument("$project", projection));
  }

  private static BsonDocument within(
      List<NamespaceGlob> include, List<NamespaceGlob> exclude, BsonDocument match) {
    if (!include.isEmpty()) {
      match.put("$or", matching(include));
    }
    if (!exclude.isEmpty()) {
      match.put("$nor", matching(exclude));
    }
    return match;
  }

  /** A field that is a candidate in one collection may be private in another. */
  private static BsonDocument byCollection(
      Scope scope, Function<List<String>, BsonValue> forFields, BsonValue otherwise) {
    List<BsonDocument> branches =
        new TreeSet<>(scope.candidates().keySet())
            .stream()
                .map(
                    namespace ->
                        new BsonDocument(
                                "case",
                                new BsonDocument(
                                    "$eq",
                                    new BsonArray(
                                        List.of(
                                            BsonDocument.parse(
                                                "{$concat: ['$ns.db', '.', '$ns.coll']}"),
                                            literal(new BsonString(namespace))))))
                            .append("then", forFields.apply(scope.candidateFieldsOf(namespace))))
                .toList();
    return new BsonDocument(
        "$switch",
        new BsonDocument("branches", new BsonArray(branches)).append("default", otherwise));
  }

  private static BsonValue pick(List<String> paths) {
    var picked = new BsonDocument();
    for (String path :
        paths.stream()
            .filter(path -> paths.stream().noneMatch(other -> path.startsWith(other + '.')))
            .toList()) {
      BsonDocument parent = picked;
      List<String> names = List.of(path.split("\\.", -1));
      for (String name : names.subList(0, names.size() - 1)) {
        parent = parent.computeIfAbsent(name, key -> new BsonDocument()).asDocument();
      }
      parent.put(names.get(names.size() - 1), new BsonString("$fullDocument." + path));
    }
    return picked;
  }

  private static BsonValue literal(BsonValue value) {
    return new BsonDocument("$literal", value);
  }

  private static BsonArray matching(List<NamespaceGlob> globs) {
    return new BsonArray(
        globs.stream()
            .map(
                glob ->
                    new BsonDocument("ns.db", matching(glob.database()))
                        .append("ns.coll", matching(glob.collection())))
            .toList());
  }

  private static BsonValue matching(String glob) {
    return glob.contains("*")
        ? new BsonRegularExpression(NamespaceGlob.regex(glob))
        : new BsonString(glob);
  }
}
