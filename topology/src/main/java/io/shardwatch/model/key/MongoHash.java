package io.shardwatch.model.key;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.bson.BsonArray;
import org.bson.BsonValue;
import org.bson.io.BasicOutputBuffer;
import org.jspecify.annotations.Nullable;

/** The hash behind hashed shard keys, equal to the server's {@code $toHashedIndexKey}. */
public final class MongoHash {
  private static final int SEED = 0;
  private static final int END_OF_CHILDREN = 0;

  private MongoHash() {}

  public static long of(BsonValue value) {
    var input = new BasicOutputBuffer(64);
    input.writeInt32(SEED);
    write(input, null, value);
    return ByteBuffer.wrap(md5().digest(input.toByteArray()))
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong();
  }

  private static void write(BasicOutputBuffer input, @Nullable String name, BsonValue value) {
    input.writeInt32(BsonOrder.typeRank(value));
    if (name != null) {
      input.writeCString(name);
    }
    switch (value.getBsonType()) {
      case INT32, INT64, DOUBLE, DECIMAL128 -> input.writeInt64(BsonNumbers.hashedForm(value));
      case DOCUMENT -> {
        value.asDocument().forEach((field, child) -> write(input, field, child));
        input.writeInt32(END_OF_CHILDREN);
      }
      case ARRAY -> {
        BsonArray array = value.asArray();
        for (int i = 0; i < array.size(); i++) {
          write(input, Integer.toString(i), array.get(i));
        }
        input.writeInt32(END_OF_CHILDREN);
      }
      default -> input.writeBytes(BsonBytes.ofValue(value));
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
