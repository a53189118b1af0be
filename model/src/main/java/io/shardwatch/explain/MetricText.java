package io.shardwatch.explain;

import io.shardwatch.model.Figures;
import io.shardwatch.model.facts.load.Metric;
import java.util.Locale;

/** How each metric reads in sentences and in figures. */
public record MetricText(Metric metric) {
  /** With its unit. */
  public String rate(double perSecond) {
    return amount(perSecond)
        + switch (metric) {
          case WRITES -> " writes/s";
          case READS -> " reads/s";
          case WRITE_BYTES -> " of written bytes";
          case BUSY_TIME -> " operations at a time";
        };
  }

  /** Beside a {@link #rate}, which says what it counts. */
  public String amount(double perSecond) {
    return switch (metric) {
      case WRITES, READS -> Figures.amount(perSecond);
      case WRITE_BYTES -> Figures.bytes(perSecond) + "/s";
      case BUSY_TIME -> String.format(Locale.ROOT, "%.2f", perSecond);
    };
  }

  String capacity(double perSecond) {
    return metric == Metric.WRITES || metric == Metric.READS
        ? Figures.count(perSecond)
        : amount(perSecond);
  }

  /** The name of a shard's rate in JSON. */
  String field() {
    return switch (metric) {
      case WRITES -> "writesPerSecond";
      case READS -> "readsPerSecond";
      case WRITE_BYTES -> "writeBytesPerSecond";
      case BUSY_TIME -> "busyTime";
    };
  }

  String peerField() {
    return "peer" + Character.toUpperCase(field().charAt(0)) + field().substring(1);
  }
}
