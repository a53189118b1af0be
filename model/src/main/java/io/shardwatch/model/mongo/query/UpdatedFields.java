package io.shardwatch.model.mongo.query;

import static io.shardwatch.model.mongo.routing.CollectionDetails.OTHER_FIELD;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Finds the names of the fields that an update sets or removes, and none of its values. */
final class UpdatedFields {
  /** No shard key reaches into an array, and its positions would make endless names. */
  private static final Pattern FROM_A_POSITION = Pattern.compile("(?s)\\.(\\$|\\d+(\\.|$)).*");

  private UpdatedFields() {}

  /** {@code OTHER_FIELD} is among them if it can change any, as a replacement can. */
  static List<String> of(@Nullable BsonValue update) {
    return (update instanceof BsonArray stages
            ? stages.stream().flatMap(UpdatedFields::ofOperators)
            : ofOperators(update))
        .map(path -> FROM_A_POSITION.matcher(path).replaceFirst(""))
        .distinct()
        .toList();
  }

  private static Stream<String> ofOperators(@Nullable BsonValue update) {
    return update instanceof BsonDocument operators && !operators.isEmpty()
        ? operators.entrySet().stream().flatMap(one -> ofOperator(one.getKey(), one.getValue()))
        : Stream.of(OTHER_FIELD);
  }

  private static Stream<String> ofOperator(String operator, BsonValue operand) {
    if (!(operand instanceof BsonDocument fields)) {
      // Only a pipeline's $unset has its names as text.
      List<BsonValue> names = operand instanceof BsonArray list ? list : List.of(operand);
      return operator.equals("$unset") ? namesIn(names.stream()) : Stream.of(OTHER_FIELD);
    }
    return switch (operator) {
      case "$setOnInsert" -> Stream.empty();
      case "$rename" -> Stream.concat(fields.keySet().stream(), namesIn(fields.values().stream()));
      case "$project", "$replaceRoot", "$replaceWith" -> Stream.of(OTHER_FIELD);
      default -> operator.startsWith("$") ? fields.keySet().stream() : Stream.of(OTHER_FIELD);
    };
  }

  private static Stream<String> namesIn(Stream<BsonValue> names) {
    return names.map(name -> name instanceof BsonString text ? text.getValue() : OTHER_FIELD);
  }
}
