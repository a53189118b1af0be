package io.shardwatch.model.engine.review;

/** A range of seconds. */
public record Span(double low, double high) {
  Span plus(Span other) {
    return new Span(low + other.low, high + other.high);
  }

  Span times(double factor) {
    return new Span(low * factor, high * factor);
  }
}
