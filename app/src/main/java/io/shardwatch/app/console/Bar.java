package io.shardwatch.app.console;

import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A figure with its picture.
 *
 * @param share of the longest bar beside it
 */
public record Bar(String text, double share) {

  static final Bar UNKNOWN = new Bar("not known", 0);

  static Bar of(@Nullable Double value, double longest, DoubleFunction<String> text) {
    return value == null ? UNKNOWN : new Bar(text.apply(value), longest > 0 ? value / longest : 0);
  }
}
