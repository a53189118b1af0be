package io.shardwatch.model.alert;

/** In rising order. */
public enum Severity {
  INFO,
  WARNING,
  CRITICAL
}
