package io.shardwatch.model;

/** Bounds on input, each well above what MongoDB produces. */
public final class Limits {
  /** Of one line, record or document. A change event is at most 16 MiB as BSON. */
  public static final int LENGTH = 64 << 20;

  /** MongoDB stores at most 180 levels. This keeps all recursion over values safe. */
  public static final int DEPTH = 256;

  /** Of a {@code documentKey}. Its token is stored, and must fit a Kafka record. */
  public static final int KEY_BYTES = 64 << 10;

  /** A token spells out the key in hex, and may escape each byte. */
  public static final int TOKEN_LENGTH = 5 * KEY_BYTES;

  /** Of the value of a Kafka record. It leaves room for a key under a broker's default limit. */
  public static final int RECORD_BYTES = 900_000;

  /** That are known by name. Writes to further ones count under {@link #OTHER_COLLECTIONS}. */
  public static final int COLLECTIONS = 50_000;

  /** The busiest this many have metrics of their own. */
  public static final int SHOWN_COLLECTIONS = 200;

  /** No namespace lacks a dot. */
  public static final String OTHER_COLLECTIONS = "(other collections)";

  public static final String TOO_LONG = longerThan(LENGTH);
  public static final String TOO_DEEP = "nested deeper than the limit of " + DEPTH + " levels";

  public static final String TOO_MANY_COLLECTIONS =
      "There are more than "
          + Figures.count(COLLECTIONS)
          + " collections. Further ones count for their shards as "
          + OTHER_COLLECTIONS
          + ", and their keys are not judged.";

  private Limits() {}

  public static String longerThan(int limit) {
    return "longer than the limit of " + (limit >> 20) + " MiB";
  }
}
