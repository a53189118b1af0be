package io.shardwatch.model.key;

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

  private static final int SLOT_BITS = 13;
  private static final int MAX_BYTES = 300;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /**
   * @param words the bytes, eight at a time
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Entry(int length, long[] words, String text) {}

  private final @Nullable Entry[] entries = new Entry[1 << SLOT_BITS];
  private final Decoder decoder;

  public RecentTexts(Decoder decoder) {
    this.decoder = decoder;
  }

  public String get(byte[] bytes, int from, int to) {
    // The last word reads past the text.
    if (to - from > MAX_BYTES || to + Long.BYTES > bytes.length) {
      return decoder.decode(bytes, from, to);
    }
    long hash = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) ^ word(bytes, at, to)) * GOLDEN_RATIO;
    }
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    Entry entry = entries[slot];
    if (entry == null || !matches(entry, bytes, from, to)) {
      var words = new long[(to - from + Long.BYTES - 1) / Long.BYTES];
      Arrays.setAll(words, i -> word(bytes, from + i * Long.BYTES, to));
      entry = new Entry(to - from, words, decoder.decode(bytes, from, to));
      entries[slot] = entry;
    }
    return entry.text;
  }

  private static boolean matches(Entry entry, byte[] bytes, int from, int to) {
    boolean same = entry.length == to - from;
    for (int i = 0; same && i < entry.words.length; i++) {
      same = entry.words[i] == word(bytes, from + i * Long.BYTES, to);
    }
    return same;
  }

  /** Up to eight bytes, padded with zeros. */
  private static long word(byte[] bytes, int at, int to) {
    return (long) LONG.get(bytes, at) & (-1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - (to - at))));
  }
}
