package io.shardwatch.benchmarks.keys;

import java.time.LocalDate;
import java.util.SplittableRandom;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/**
 * A field of a random collection.
 *
 * @param source gives its value for the nth document, which is written at some millisecond
 */
record RandomField(String name, Kind kind, Source source) {
  enum Kind {
    OBJECT_ID,
    TOKEN,
    TENANT,
    USER,
    FLAG,
    STATUS,
    PRICE,
    DATE,
    COUNTER,
    UUID_1,
    DAY,
    BATCH
  }

  interface Source {
    BsonValue at(long n, long millis, SplittableRandom random);
  }

  private static final long DAY_MILLIS = 86_400_000;

  /** From the calendar's reform to 1970, in tenths of a microsecond. */
  private static final long UUID_EPOCH = 0x01B21DD213814000L;

  static RandomField of(String name, Kind kind, SplittableRandom setup) {
    long salt = setup.nextLong();
    return new RandomField(
        name,
        kind,
        switch (kind) {
          case OBJECT_ID ->
              (n, millis, random) ->
                  new BsonObjectId(new ObjectId("%08x%010x%06x".formatted(millis / 1000, 7, n)));
          case TOKEN -> (n, millis, random) -> new BsonString(Long.toHexString(random.nextLong()));
          case TENANT ->
              skewed(
                  setup.nextInt(20, 3000), setup.nextBoolean() ? setup.nextDouble(0.7) : 0, salt);
          case USER ->
              withNulls(
                  setup.nextInt(2000, 1_000_000), setup.nextBoolean() ? setup.nextDouble(0.4) : 0);
          case FLAG -> (n, millis, random) -> BsonBoolean.valueOf(random.nextInt(20) == 0);
          case STATUS -> (n, millis, random) -> new BsonString("s" + random.nextInt(5));
          case PRICE -> (n, millis, random) -> new BsonDouble(random.nextInt(10_000) / 100.0);
          case DATE -> (n, millis, random) -> new BsonDateTime(millis);
          case COUNTER -> (n, millis, random) -> new BsonInt64(n + 1000);
          case UUID_1 -> (n, millis, random) -> uuidAt(10_000 * millis + n % 10_000 + UUID_EPOCH);
          case DAY ->
              (n, millis, random) ->
                  new BsonString(LocalDate.ofEpochDay(millis / DAY_MILLIS).toString());
          case BATCH ->
              (n, millis, random) ->
                  new BsonInt32(new SplittableRandom(salt + millis / (DAY_MILLIS / 2)).nextInt());
        });
  }

  /** Whether a unique index could be on it alone. */
  boolean isUnique() {
    return kind == Kind.TOKEN || kind == Kind.COUNTER || kind == Kind.UUID_1;
  }

  /** By Zipf's law, beside one value with a share of its own. */
  private static Source skewed(int values, double largest, long salt) {
    return (n, millis, random) -> {
      int rank = random.nextDouble() < largest ? 0 : (int) Math.pow(values, random.nextDouble());
      return new BsonString("t" + new SplittableRandom(salt + rank).nextInt(1_000_000));
    };
  }

  private static Source withNulls(int values, double missing) {
    return (n, millis, random) ->
        random.nextDouble() < missing ? BsonNull.VALUE : new BsonInt32(random.nextInt(values));
  }

  private static BsonValue uuidAt(long time) {
    return new BsonString(
        "%08x-%04x-1%03x-9a31-0242ac110002"
            .formatted(time & 0xFFFFFFFFL, time >> 32 & 0xFFFF, time >> 48));
  }
}
