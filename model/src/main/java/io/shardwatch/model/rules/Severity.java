package io.shardwatch.model.rules;

/** In rising order. */
public enum Severity {
  INFO,
  WARNING,
  CRITICAL
}
