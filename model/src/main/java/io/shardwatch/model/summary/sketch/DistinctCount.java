package io.shardwatch.model.summary.sketch;

import com.carrotsearch.hppc.IntHashSet;
import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many different values a stream holds, in at most 16 KiB. Up to 4,096 values it lists their
 * hashes, and is exact but for a rare collision. Above, it is an UltraLogLog (Ertl, 2024) of the
 * given precision. Merging gives the same state as adding everything to one.
 *
 * @param tokens sorted; none once there are registers
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed.
public record DistinctCount(int[] tokens, byte[] registers) {
  public static final DistinctCount NONE = new DistinctCount(new int[0], new byte[0]);

  static final int MAX_LISTED = 4096;

  /** For counts too large to list. */
  public enum Precision {
    /** A standard error of 0.6%. */
    FINE(14),
    /** 2.4%, in 1 KiB. */
    COARSE(10);

    private final int bits;

    Precision(int bits) {
      this.bits = bits;
    }
  }

  /** No part may be coarser than the result. */
  public static DistinctCount merge(Precision precision, List<DistinctCount> parts) {
    var merged = new Builder(precision);
    int[] listed = {};
    for (DistinctCount part : parts) {
      if (part.registers.length > 0) {
        merged.dense().add(UltraLogLog.wrap(part.registers));
      }
      listed = union(listed, part.tokens);
      if (merged.dense != null || listed.length > MAX_LISTED) {
        Arrays.stream(listed).forEach(merged.dense()::addToken);
        listed = new int[0];
      }
    }
    return merged.dense == null ? new DistinctCount(listed, new byte[0]) : merged.build();
  }

  private static int[] union(int[] a, int[] b) {
    var both = new int[a.length + b.length];
    int size = 0;
    int i = 0;
    int j = 0;
    while (i < a.length && j < b.length) {
      // Without a branch, which would be mispredicted half of the time.
      long difference = (long) a[i] - b[j];
      both[size++] = Math.min(a[i], b[j]);
      i += (int) ((difference - 1) >>> 63);
      j += (int) (~difference >>> 63);
    }
    System.arraycopy(a, i, both, size, a.length - i);
    System.arraycopy(b, j, both, size + a.length - i, b.length - j);
    return Arrays.copyOf(both, size + a.length - i + b.length - j);
  }

  public long estimate() {
    return registers.length == 0
        ? tokens.length
        : Math.round(UltraLogLog.wrap(registers).getDistinctCountEstimate());
  }

  /** Starts small, since most collections write few values in a slice. */
  public static final class Builder {
    private final Precision precision;
    private final IntHashSet tokens = new IntHashSet();
    private @Nullable UltraLogLog dense;

    public Builder(Precision precision) {
      this.precision = precision;
    }

    public void add(long fingerprint) {
      addToken(UltraLogLog.computeToken(fingerprint));
    }

    public DistinctCount build() {
      int[] listed = tokens.toArray();
      Arrays.sort(listed);
      return new DistinctCount(listed, dense == null ? new byte[0] : dense.getState().clone());
    }

    private void addToken(int token) {
      if (dense != null) {
        dense.addToken(token);
      } else if (tokens.add(token) && tokens.size() > MAX_LISTED) {
        dense();
      }
    }

    private UltraLogLog dense() {
      if (dense == null) {
        dense = UltraLogLog.create(precision.bits);
        Arrays.stream(tokens.toArray()).forEach(dense::addToken);
        tokens.release();
      }
      return dense;
    }
  }
}
