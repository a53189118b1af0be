package io.shardwatch.app.query;

import java.util.List;

/** What was asked for does not exist, or is no longer kept. */
public final class NotFound extends RuntimeException {

  private static final long serialVersionUID = 1L;

  private final transient List<String> similarCollections;

  public NotFound(String message) {
    this(message, List.of());
  }

  NotFound(String message, List<String> similarCollections) {
    super(message);
    this.similarCollections = similarCollections;
  }

  public List<String> similarCollections() {
    return similarCollections;
  }
}
