package io.shardwatch.model.facts.reads;

import io.shardwatch.model.mongo.key.BsonOrder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/** The values of one field that a condition can match, as mongos works them out. */
public final class FieldBounds {
  private static final String AFTER_ALL_TEXT = Character.toString(Character.MAX_CODE_POINT);
  private static final Pattern LITERAL_PREFIX =
      Pattern.compile("(?:\\^|\\\\A)((?:[^\\\\^$.|?*+()\\[\\]{}](?![?*{]))+)[^|]*");

  /** Both ends are included: mongos also asks a chunk that starts at an excluded end. */
  public record Interval(BsonValue low, BsonValue high) {
    public boolean isPoint() {
      return BsonOrder.compare(low, high) == 0;
    }
  }

  static final List<Interval> ANY = List.of(new Interval(new BsonMinKey(), new BsonMaxKey()));

  private FieldBounds() {}

  /**
   * @param collated whether text is compared in another order than the key's, and so bounds nothing
   */
  public static List<Interval> of(BsonValue condition, boolean collated) {
    if (!(condition instanceof BsonDocument operators)
        || operators.isEmpty()
        || !operators.getFirstKey().startsWith("$")) {
      return matching(condition, collated);
    }
    return operators.entrySet().stream()
        .map(operator -> ofOperator(operator.getKey(), operator.getValue(), operators, collated))
        .reduce(ANY, FieldBounds::intersect);
  }

  static List<Interval> intersect(List<Interval> some, List<Interval> others) {
    return some.stream()
        .flatMap(
            a ->
                others.stream()
                    .map(
                        b ->
                            new Interval(
                                BsonOrder.compare(a.low, b.low) >= 0 ? a.low : b.low,
                                BsonOrder.compare(a.high, b.high) <= 0 ? a.high : b.high)))
        .filter(both -> BsonOrder.compare(both.low, both.high) <= 0)
        .toList();
  }

  private static List<Interval> ofOperator(
      String operator, BsonValue operand, BsonDocument all, boolean collated) {
    return switch (operator) {
      case "$eq" -> equalTo(operand, collated);
      case "$in" ->
          operand.isArray()
              ? union(operand.asArray().stream().map(value -> matching(value, collated)).toList())
              : ANY;
      case "$gt", "$gte" ->
          isComparable(operand, collated)
              ? List.of(new Interval(operand, typeOf(operand).high))
              : ANY;
      case "$lt", "$lte" ->
          isComparable(operand, collated)
              ? List.of(new Interval(typeOf(operand).low, operand))
              : ANY;
      case "$regex" ->
          matching(
              operand.isString()
                  ? new BsonRegularExpression(
                      operand.asString().getValue(),
                      all.getString("$options", new BsonString("")).getValue())
                  : operand,
              collated);
      case "$exists" -> operand.equals(BsonBoolean.FALSE) ? equalTo(BsonNull.VALUE, collated) : ANY;
      default -> ANY;
    };
  }

  private static List<Interval> matching(BsonValue value, boolean collated) {
    if (!(value instanceof BsonRegularExpression regex)) {
      return equalTo(value, collated);
    }
    Matcher prefix = LITERAL_PREFIX.matcher(regex.getPattern());
    return prefix.matches() && regex.getOptions().isEmpty() && !collated
        ? List.of(
            new Interval(
                new BsonString(prefix.group(1)), new BsonString(prefix.group(1) + AFTER_ALL_TEXT)))
        : ANY;
  }

  private static List<Interval> equalTo(BsonValue value, boolean collated) {
    return isComparable(value, collated) ? List.of(new Interval(value, value)) : ANY;
  }

  private static boolean isComparable(BsonValue value, boolean collated) {
    return !value.isArray() && !(collated && (value.isString() || value.isDocument()));
  }

  private static List<Interval> union(List<List<Interval>> alternatives) {
    return alternatives.contains(ANY) ? ANY : alternatives.stream().flatMap(List::stream).toList();
  }

  /** A comparison matches only values of its operand's type. */
  private static Interval typeOf(BsonValue value) {
    return switch (value.getBsonType()) {
      case INT32, INT64, DOUBLE, DECIMAL128 ->
          new Interval(
              new BsonDouble(Double.NEGATIVE_INFINITY), new BsonDouble(Double.POSITIVE_INFINITY));
      case STRING -> new Interval(new BsonString(""), new BsonDocument());
      case DATE_TIME ->
          new Interval(new BsonDateTime(Long.MIN_VALUE), new BsonDateTime(Long.MAX_VALUE));
      case OBJECT_ID ->
          new Interval(
              new BsonObjectId(new ObjectId("0".repeat(24))),
              new BsonObjectId(new ObjectId("f".repeat(24))));
      default -> ANY.get(0);
    };
  }
}
