package io.shardwatch.model.mongo.event;

import io.shardwatch.model.BadInputException;
import java.util.regex.Pattern;

/** {@code db}, {@code db.collection}, or either with {@code *} for any run of characters. */
public record NamespaceGlob(String database, String collection) {
  private static final Pattern SPECIAL = Pattern.compile("[\\\\^$.|?+()\\[\\]{}]");

  public static NamespaceGlob parse(String text) {
    String glob = text.strip();
    int dot = glob.indexOf('.');
    if (glob.isEmpty() || dot == 0 || dot == glob.length() - 1) {
      throw new BadInputException(
          "'" + text + "' is not a namespace; write it like shop, shop.orders or shop.log_*");
    }
    return dot < 0
        ? new NamespaceGlob(glob, "*")
        : new NamespaceGlob(glob.substring(0, dot), glob.substring(dot + 1));
  }

  /** Means the same to Java and to MongoDB. */
  public static String regex(String glob) {
    return "(?s)\\A" + SPECIAL.matcher(glob).replaceAll("\\\\$0").replace("*", ".*") + "\\z";
  }

  public boolean matches(String namespace) {
    int dot = namespace.indexOf('.');
    return dot > 0
        && namespace.substring(0, dot).matches(regex(database))
        && namespace.substring(dot + 1).matches(regex(collection));
  }

  @Override
  public String toString() {
    return database + '.' + collection;
  }
}
