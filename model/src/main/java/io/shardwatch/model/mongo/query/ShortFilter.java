package io.shardwatch.model.mongo.query;

import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyValue;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Cuts a filter's lists and long values short. The fields that it fixes stay the same. */
final class ShortFilter {
  /** More than one, so that a list is not taken for an equality. */
  private static final int MAX_ELEMENTS = 3;

  private ShortFilter() {}

  static BsonDocument of(BsonDocument filter) {
    var cut = new BsonDocument();
    filter.forEach(
        (name, value) ->
            cut.put(name, of(value, name.equals("$and") ? Long.MAX_VALUE : MAX_ELEMENTS)));
    return cut;
  }

  private static BsonValue of(BsonValue value, long elements) {
    if (value instanceof BsonArray list) {
      return new BsonArray(list.stream().limit(elements).map(one -> of(one, elements)).toList());
    }
    return value instanceof BsonDocument nested
        ? of(nested)
        : Abbreviation.of(KeyValue.of(value)).field(0);
  }
}
