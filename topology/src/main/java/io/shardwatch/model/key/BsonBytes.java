package io.shardwatch.model.key;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bson.BsonBinaryReader;
import org.bson.BsonBinaryWriter;
import org.bson.BsonDocument;
import org.bson.BsonReader;
import org.bson.BsonValue;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.codecs.DecoderContext;
import org.bson.codecs.EncoderContext;
import org.bson.io.BasicOutputBuffer;

/** The wire form of BSON. */
public final class BsonBytes {
  private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();

  /** A document's length, then one element's type and its empty name. */
  private static final int BYTES_BEFORE_VALUE = 6;

  private BsonBytes() {}

  public static byte[] of(BsonDocument document) {
    var buffer = new BasicOutputBuffer(128);
    CODEC.encode(new BsonBinaryWriter(buffer), document, EncoderContext.builder().build());
    return buffer.toByteArray();
  }

  static byte[] ofValue(BsonValue value) {
    byte[] document = of(new BsonDocument("", value));
    return Arrays.copyOfRange(document, BYTES_BEFORE_VALUE, document.length - 1);
  }

  public static BsonDocument read(BsonReader reader) {
    return CODEC.decode(reader, DecoderContext.builder().build());
  }

  static BsonDocument read(byte[] bytes) {
    return read(new BsonBinaryReader(ByteBuffer.wrap(bytes)));
  }
}
