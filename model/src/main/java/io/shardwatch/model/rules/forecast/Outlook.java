package io.shardwatch.model.rules.forecast;

/** What a shard's history says of its future. */
public sealed interface Outlook permits Forecast, NoTrend {
  /** A sure forecast, then an earlier one, and without any the nearest miss. */
  static Outlook graver(Outlook one, Outlook other) {
    if (one instanceof Forecast a && other instanceof Forecast b) {
      boolean first =
          a.sure() == b.sure() ? a.expectation().at() <= b.expectation().at() : a.sure();
      return first ? a : b;
    }
    if (one instanceof NoTrend a && other instanceof NoTrend b) {
      return a.compareTo(b) >= 0 ? a : b;
    }
    return one instanceof Forecast ? one : other;
  }
}
