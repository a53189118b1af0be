package io.shardwatch.model.mongo.event;

import org.jspecify.annotations.Nullable;

/** The change events that are writes. */
public enum Operation {
  INSERT,
  UPDATE,
  REPLACE,
  DELETE;

  static @Nullable Operation ofEventType(String operationType) {
    return switch (operationType) {
      case "insert" -> INSERT;
      case "update" -> UPDATE;
      case "replace" -> REPLACE;
      case "delete" -> DELETE;
      default -> null;
    };
  }
}
