package io.shardwatch.app.support;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name may have meant. */
public final class Spelling {
  private static final int MAX_MISTAKES = 3;

  private Spelling() {}

  /** The nearest first. Case does not count. */
  public static List<String> nearest(String typed, Collection<String> known) {
    // In a short name, three mistakes would reach any other.
    var mistakes = new LevenshteinDistance(Math.min(MAX_MISTAKES, typed.length() / 2));
    ToIntFunction<String> distance =
        name ->
            mistakes.apply(name.toLowerCase(Locale.ROOT), typed.strip().toLowerCase(Locale.ROOT));
    return known.stream()
        .filter(name -> distance.applyAsInt(name) >= 0)
        .sorted(Comparator.comparingInt(distance))
        .toList();
  }
}
