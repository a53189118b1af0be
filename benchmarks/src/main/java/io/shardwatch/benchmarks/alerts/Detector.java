package io.shardwatch.benchmarks.alerts;

/** The rules that are compared. The last two are what people write in Prometheus. */
enum Detector {
  SHARDWATCH,
  /** At three quarters of the hot line for 2 minutes. */
  THRESHOLD,
  /** {@code predict_linear(pressure[15m], 30m) >= 1} for 2 minutes. */
  PREDICT_LINEAR
}
