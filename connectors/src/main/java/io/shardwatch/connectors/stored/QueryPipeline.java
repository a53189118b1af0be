package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * The aggregation that condenses the sampled queries on the server, to each collection's newest
 * reads and the newest writes of every shape. The values that an update writes stay there.
 */
final class QueryPipeline {
  /** With the longest filters, one collection's reads still fit a document. */
  private static final int MAX_READS = 1000;

  private static final int MIN_READS = 100;
  private static final int READS_OF_ALL_COLLECTIONS = 20_000;

  private static final BsonDocument SAMPLES = BsonDocument.parse("{$listSampledQueries: {}}");

  /**
   * A write that there is no room for is kept as one that may have any filter and change anything.
   */
  private static final String UNKNOWN =
      "{$literal: {q: " + Query.unknownFilter().toJson() + ", u: {}}}";

  /** Gives the statement of any command the same fields. A sampled write has just one. */
  private static final String STATEMENT =
      """
      {$project: {_id: 0, ns: 1, cmdName: 1, expireAt: 1,
        write: {$in: ['$cmdName', ['update', 'delete', 'findAndModify', 'bulkWrite']]},
        op: {$first: {$ifNull: ['$cmd.updates', '$cmd.deletes', '$cmd.ops', ['$cmd']]}}}},
      {$project: {ns: 1, cmdName: 1, expireAt: 1, write: 1,
        multi: '$op.multi', upsert: '$op.upsert', limit: '$op.limit', collation: '$op.collation',
        q: {$ifNull: ['$op.q', '$op.filter', '$op.query', {}]},
        u: {$ifNull: ['$op.u', '$op.updateMods', '$op.update']}}}
      """;

  /** An update by a pipeline becomes one {@code $set}, and a replacement if it has other stages. */
  private static final String WITHOUT_STAGES =
      """
      {$set: {u: {$cond: [{$not: {$isArray: '$u'}}, '$u', {$let: {
        vars: {sets: {$map: {input: '$u', in: {$ifNull: [
          {$getField: {input: '$$this', field: {$literal: '$set'}}},
          {$getField: {input: '$$this', field: {$literal: '$addFields'}}}, null]}}}},
        in: {$arrayToObject: {$concatArrays: [
          [{k: {$literal: '$set'}, v: {$mergeObjects: '$$sets'}}],
          {$cond: [{$in: [null, '$$sets']}, [{k: 'any', v: null}], []]}]}}}}]}}}
      """;

  /** A long filter keeps the start of each {@code $in}, and an update only its names. */
  private static final String SHORTEN =
      """
      {$set: {
        q: {$cond: [{$lte: [{$bsonSize: '$q'}, 2000]}, '$q',
          {$arrayToObject: {$map: {input: {$objectToArray: '$q'}, as: 'field', in: {k: '$$field.k',
            v: {$cond: [{$ne: [{$type: '$$field.v'}, 'object']}, '$$field.v',
              {$arrayToObject: {$map: {input: {$objectToArray: '$$field.v'}, in: {k: '$$this.k',
                v: {$cond: [{$isArray: '$$this.v'}, {$slice: ['$$this.v', 50]}, '$$this.v']}}}}}]}}}}}]},
        u: {$cond: [{$ne: [{$type: '$u'}, 'object']}, '$$REMOVE',
          {$arrayToObject: {$map: {input: {$objectToArray: '$u'}, as: 'part', in: {k: '$$part.k',
            v: {$switch: {default: null, branches: [
              {case: {$eq: ['$$part.k', {$literal: '$rename'}]}, then: '$$part.v'},
              {case: {$eq: [{$substrCP: ['$$part.k', 0, 1]}, {$literal: '$'}]},
                then: {$arrayToObject: {$map: {input: {$objectToArray: '$$part.v'}, in: {k: '$$this.k', v: null}}}}}]}}}}}}]}}},
      {$match: {$expr: {$or: ['$write', {$lte: [{$bsonSize: '$$ROOT'}, 8000]}]}}},
      {$replaceWith: {$cond: [{$lte: [{$bsonSize: '$$ROOT'}, 32000]}, '$$ROOT', {$mergeObjects: ['$$ROOT', UNKNOWN]}]}}
      """;

  /** The names in a filter or an update, two levels deep. */
  private static final String NAMES =
      """
      {$cond: [{$ne: [{$type: DOCUMENT}, 'object']}, null,
        {$map: {input: {$objectToArray: DOCUMENT}, as: 'field', in: ['$$field.k',
          {$reduce: {input: {$cond: [{$isArray: '$$field.v'}, '$$field.v', ['$$field.v']]}, initialValue: [],
            in: {$setUnion: ['$$value', {$cond: [{$ne: [{$type: '$$this'}, 'object']}, [],
              {$map: {input: {$objectToArray: '$$this'}, as: 'inner', in: '$$inner.k'}}]}]}}}]}}]}
      """;

  /**
   * All reads of a collection are one group, and so are its writes past the 5,000 most frequent
   * shapes. Each sample that is kept gets its share as weight.
   */
  private static final String CONDENSE =
      """
      {$group: {
        _id: {ns: '$ns', write: '$write', shape: {$cond: ['$write',
          ['$cmdName', '$multi', '$upsert', '$limit', '$collation', FILTER, UPDATE], null]}},
        count: {$sum: 1},
        newest: {$topN: {n: {$cond: ['$write', 3, READS]}, sortBy: {expireAt: -1}, output: '$$ROOT'}}}},
      {$setWindowFields: {sortBy: {count: -1}, output: {rank: {$documentNumber: {}}}}},
      {$group: {_id: {$cond: [{$and: ['$_id.write', {$gt: ['$rank', 5000]}]}, '$_id.ns', '$rank']},
        count: {$sum: '$count'}, newest: {$first: '$newest'}}},
      {$set: {newest: {$cond: [{$isNumber: '$_id'}, '$newest', [{$mergeObjects: [{$first: '$newest'}, UNKNOWN]}]]}}},
      {$set: {'newest.weight': {$divide: ['$count', {$size: '$newest'}]}}},
      {$unwind: '$newest'},
      {$replaceWith: '$newest'},
      {$sort: {ns: 1, expireAt: -1}}
      """
          .replace("FILTER", NAMES.replace("DOCUMENT", "'$q'"))
          .replace("UPDATE", NAMES.replace("DOCUMENT", "'$u'"));

  private QueryPipeline() {}

  static List<BsonDocument> of(List<Watched> collections) {
    if (collections.isEmpty()) {
      return stages("{$limit: 1}, {$project: {_id: 1}}", List.of(SAMPLES));
    }
    var names = new BsonArray();
    collections.forEach(collection -> names.add(new BsonString(collection.namespace())));
    var watched =
        new BsonDocument("$match", new BsonDocument("ns", new BsonDocument("$in", names)));
    int reads =
        Math.max(MIN_READS, Math.min(MAX_READS, READS_OF_ALL_COLLECTIONS / collections.size()));
    return stages(
        String.join(
                ",",
                "{$match: {'cmd.let.shardwatch': {$exists: false}}}",
                STATEMENT,
                WITHOUT_STAGES,
                SHORTEN,
                CONDENSE.replace("READS", Integer.toString(reads)))
            .replace("UNKNOWN", UNKNOWN),
        List.of(SAMPLES, watched));
  }

  /** By namespace. The rows come sorted, so only one collection's are held at a time. */
  static Map<String, List<Query>> queriesIn(
      Iterator<BsonDocument> rows, List<Watched> collections) {
    Map<String, List<String>> tracked =
        collections.stream().collect(Collectors.toMap(Watched::namespace, Watched::trackedFields));
    Map<String, List<Query>> queries = new HashMap<>();
    BsonDocument next = collections.isEmpty() || !rows.hasNext() ? null : rows.next();
    while (next != null) {
      BsonString namespace = next.getString("ns");
      List<BsonDocument> samples = new ArrayList<>();
      while (next != null && next.getString("ns").equals(namespace)) {
        samples.add(asASample(next));
        next = rows.hasNext() ? rows.next() : null;
      }
      String name = namespace.getValue();
      queries.put(name, SampledQueries.of(samples.iterator(), requireNonNull(tracked.get(name))));
    }
    return queries;
  }

  /** Back in the form that {@code $listSampledQueries} gives. */
  private static BsonDocument asASample(BsonDocument row) {
    BsonDocument sample = row.clone();
    String command = row.getString("cmdName").getValue();
    if (!row.getBoolean("write").getValue() || command.equals("findAndModify")) {
      if (row.containsKey("u")) {
        row.put("update", row.remove("u"));
      }
      return sample.append("cmd", row);
    }
    String name = row.containsKey("u") ? "update" : "delete";
    return sample
        .append("cmdName", new BsonString(name))
        .append("cmd", new BsonDocument(name + 's', new BsonArray(List.of(row))));
  }

  private static List<BsonDocument> stages(String text, List<BsonDocument> first) {
    return Stream.concat(
            first.stream(), BsonArray.parse('[' + text + ']').stream().map(BsonValue::asDocument))
        .toList();
  }
}
