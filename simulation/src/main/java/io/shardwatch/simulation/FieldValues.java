package io.shardwatch.simulation;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.bson.BsonDateTime;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * Where a simulated field gets its values.
 *
 * <ul>
 *   <li>{@code between 0 999}, {@code one-of a b c}, {@code missing};
 *   <li>{@code object-id}, {@code date} and {@code text-time} follow the clock, each with an
 *       optional skew between clients, such as {@code date 2m};
 *   <li>{@code period 1h} is the date at which the present period of that length began;
 *   <li>{@code expired-id 2h} is an ObjectId of that age, as a TTL deletes them;
 *   <li>{@code counter} and {@code countdown} take a step per write, or with {@code counter 500}
 *       one per 500 writes;
 *   <li>{@code sweep 4000} counts up from that number, as a job that works in key order.
 * </ul>
 */
interface FieldValues {
  int CLIENTS = 8;

  /** Null leaves the field out. */
  @Nullable BsonValue next(long millis, SplittableRandom random);

  /** Refuses a source that lacks its numbers, or has unusable ones. */
  static void check(String field, String spec) {
    try {
      parse(String.valueOf(spec), new SplittableRandom(0)).next(0, new SplittableRandom(0));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
      throw new BadInputException(
          "'" + spec + "' gives no values for " + field + "; write it like 'between 0 999'", e);
    }
  }

  static FieldValues parse(String spec, SplittableRandom setup) {
    List<String> words = List.of(spec.strip().split("\\s+", -1));
    List<String> args = words.subList(1, words.size());
    return switch (words.get(0)) {
      case "between" -> between(Integer.parseInt(args.get(0)), Integer.parseInt(args.get(1)));
      case "one-of" -> oneOf(args.stream().map(FieldValues::literal).toList());
      case "missing" -> (millis, random) -> null;
      case "object-id" -> skewed(args, setup, FieldValues::objectId);
      case "expired-id" ->
          (millis, random) -> objectId(millis - Durations.parse(args.get(0)).toMillis(), random);
      case "date" -> skewed(args, setup, (millis, random) -> new BsonDateTime(millis));
      case "period" -> period(Durations.parse(args.get(0)).toMillis());
      case "text-time" ->
          skewed(
              args,
              setup,
              (millis, random) -> new BsonString(Instant.ofEpochMilli(millis).toString()));
      case "counter" -> counter(args, 1);
      case "countdown" -> counter(args, -1);
      case "sweep" -> sweep(Integer.parseInt(args.get(0)));
      default -> throw new BadInputException("'" + spec + "' is no source of field values");
    };
  }

  private static FieldValues between(int low, int high) {
    return (millis, random) -> new BsonInt32(random.nextInt(low, high + 1));
  }

  private static FieldValues sweep(int first) {
    var next = new AtomicInteger(first);
    return (millis, random) -> new BsonInt32(next.getAndIncrement());
  }

  private static FieldValues period(long length) {
    return (millis, random) -> new BsonDateTime(millis - millis % length);
  }

  private static FieldValues oneOf(List<BsonValue> values) {
    return (millis, random) -> values.get(random.nextInt(values.size()));
  }

  private static BsonValue literal(String word) {
    return word.matches("\\d+") ? new BsonInt32(Integer.parseInt(word)) : new BsonString(word);
  }

  private static BsonValue objectId(long millis, SplittableRandom random) {
    return new BsonObjectId(
        new ObjectId(
            ByteBuffer.allocate(12)
                .putInt((int) (millis / 1000))
                .putLong(random.nextLong())
                .array()));
  }

  private static FieldValues skewed(List<String> args, SplittableRandom setup, FieldValues clock) {
    long skew = args.isEmpty() ? 0 : Durations.parse(args.get(0)).toMillis();
    long[] offsets = setup.longs(CLIENTS, -skew, skew + 1).toArray();
    return (millis, random) -> clock.next(millis + offsets[random.nextInt(CLIENTS)], random);
  }

  private static FieldValues counter(List<String> args, int step) {
    long writesPerValue = args.isEmpty() ? 1 : Long.parseLong(args.get(0));
    var writes = new AtomicLong();
    return (millis, random) -> new BsonInt64(step * (writes.getAndIncrement() / writesPerValue));
  }
}
