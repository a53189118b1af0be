package io.shardwatch.model.mongo.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.bson.BsonArray;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The hash behind hashed shard keys, equal to the server's {@code $toHashedIndexKey}. */
public final class MongoHash {
  private static final int SEED = 0;
  private static final int END_OF_CHILDREN = 0;

  private static final ThreadLocal<MessageDigest> MD5 = ThreadLocal.withInitial(MongoHash::md5);

  private MongoHash() {}

  public static long of(BsonValue value) {
    MessageDigest digest = MD5.get();
    digest.reset();
    writeInt(digest, SEED);
    write(digest, null, value);
    return ByteBuffer.wrap(digest.digest()).order(ByteOrder.LITTLE_ENDIAN).getLong();
  }

  private static void writeInt(MessageDigest input, int value) {
    input.update(BsonBytes.buffer(Integer.BYTES).putInt(value).array());
  }

  private static void write(MessageDigest input, @Nullable String name, BsonValue value) {
    writeInt(input, BsonOrder.typeRank(value));
    if (name != null) {
      input.update((name + '\0').getBytes(UTF_8));
    }
    switch (value.getBsonType()) {
      case INT32, INT64, DOUBLE, DECIMAL128 ->
          input.update(BsonBytes.buffer(Long.BYTES).putLong(BsonNumbers.hashedForm(value)).array());
      case DOCUMENT -> {
        value.asDocument().forEach((field, child) -> write(input, field, child));
        writeInt(input, END_OF_CHILDREN);
      }
      case ARRAY -> {
        BsonArray array = value.asArray();
        for (int i = 0; i < array.size(); i++) {
          write(input, Integer.toString(i), array.get(i));
        }
        writeInt(input, END_OF_CHILDREN);
      }
      default -> input.update(BsonBytes.ofValue(value));
    }
  }

  private static MessageDigest md5() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(
          "this Java runtime has no MD5, which hashed shard keys need", e);
    }
  }
}
