package io.shardwatch.model;

import java.util.Locale;

/** Enum constants as users see them in JSON, metrics and messages. */
public final class Labels {
  private Labels() {}

  public static String of(Enum<?> constant) {
    return of(constant.name());
  }

  public static String of(String constantName) {
    return constantName.toLowerCase(Locale.ROOT);
  }
}
