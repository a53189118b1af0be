package io.shardwatch.model.mongo.key;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what short runs of bytes decode to, since a feed repeats a few names for ever. Threads
 * share it without locks: an entry is immutable, and a lost one is only decoded again.
 */
public final class RecentTexts {
  /** Must depend on those bytes alone. */
  public interface Decoder {
    String decode(byte[] bytes, int from, int to);
  }

  private static final int USUAL_SLOT_BITS = 13;
  private static final int MAX_BYTES = 300;
  private static final int HEAD_BYTES = 2 * Long.BYTES;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Nearly every field name fits the two words of its head, and so needs no loop. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Entry(int length, long first, long second, byte[] bytes, String text) {}

  private final @Nullable Entry[] entries;
  private final int slotBits;
  private final Decoder decoder;

  public RecentTexts(Decoder decoder) {
    this(USUAL_SLOT_BITS, decoder);
  }

  /** Texts that share a slot push each other out, so there should be ten slots for each. */
  public RecentTexts(int slotBits, Decoder decoder) {
    this.entries = new Entry[1 << slotBits];
    this.slotBits = slotBits;
    this.decoder = decoder;
  }

  public String get(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length > MAX_BYTES || bytes.length < Long.BYTES) {
      return decoder.decode(bytes, from, to);
    }
    long first = word(bytes, from, to);
    long second = word(bytes, from + Long.BYTES, to);
    long hash = mix(first * GOLDEN_RATIO, second);
    for (int at = from + HEAD_BYTES; at < to; at += Long.BYTES) {
      hash = mix(hash, word(bytes, at, to));
    }
    int slot = (int) (hash >>> (Long.SIZE - slotBits));
    Entry entry = entries[slot];
    if (entry == null
        || entry.length != length
        || entry.first != first
        || entry.second != second
        || (length > HEAD_BYTES && !Arrays.equals(entry.bytes, 0, length, bytes, from, to))) {
      // Interned, so that comparing it with a literal ends at once.
      String text = decoder.decode(bytes, from, to).intern();
      entry = new Entry(length, first, second, Arrays.copyOfRange(bytes, from, to), text);
      entries[slot] = entry;
    }
    return entry.text;
  }

  private static long mix(long hash, long word) {
    return (Long.rotateLeft(hash, 29) ^ word) * GOLDEN_RATIO;
  }

  /** Up to eight bytes, padded with zeros. It reads no further than the array goes. */
  private static long word(byte[] bytes, int at, int to) {
    int count = Math.min(Long.BYTES, to - at);
    if (count <= 0) {
      return 0;
    }
    int start = Math.min(at, bytes.length - Long.BYTES);
    return ((long) LONG.get(bytes, start) >>> (Byte.SIZE * (at - start)))
        & (-1L >>> (Long.SIZE - Byte.SIZE * count));
  }
}
