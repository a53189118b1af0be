package io.shardwatch.app.files;

import io.shardwatch.model.mongo.key.ExtendedJson;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.bson.BsonDocument;

/** Reads MongoDB's JSON log, in which other text may stand between the entries and before them. */
final class ServerLog {
  private static final Pattern ENTRY =
      Pattern.compile("\\{\\h*\"t\"\\h*:\\h*\\{\\h*\"\\$date\".{0,300}\"msg\"\\h*:");
  private static final Pattern ARRAY = Pattern.compile("\\s*\\[\\s*\\{");

  private ServerLog() {}

  static boolean startsLikeOne(String start) {
    return ENTRY.matcher(start).find() && !ARRAY.matcher(start).lookingAt();
  }

  /**
   * @param each gets the slow queries, the server's version, and any JSON line that is no log entry
   * @param onDamage runs for each slow query that does not parse
   */
  static void read(Reader text, Consumer<BsonDocument> each, Runnable onDamage) throws IOException {
    for (var lines = new BoundedLines(text); lines.next(); ) {
      String line = lines.line().orElse("");
      boolean slowQuery = line.contains(ServerQueries.SLOW_QUERY);
      int start = line.indexOf('{');
      if (start >= 0
          && (slowQuery
              || line.contains(ServerQueries.BUILD_INFO)
              || !ENTRY.matcher(line).find(start))) {
        try {
          each.accept(ExtendedJson.parse(line.substring(start)).asDocument());
        } catch (RuntimeException unreadable) {
          if (slowQuery) {
            onDamage.run();
          }
        }
      }
    }
  }
}
