package io.shardwatch.model;

import java.util.Comparator;
import java.util.regex.Pattern;

/** The order in which people expect names. */
public final class Names {

  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /** {@code shard2} comes before {@code shard10}. */
  public static final Comparator<String> NATURAL =
      Comparator.comparing(Names::padded).thenComparing(Comparator.naturalOrder());

  private Names() {}

  private static String padded(String name) {
    return DIGITS
        .matcher(name)
        .replaceAll(run -> "0".repeat(Math.max(0, 20 - run.group().length())) + run.group());
  }
}
