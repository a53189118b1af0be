package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import io.shardwatch.model.mongo.query.Commands;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/**
 * Reads queries as the server reports them, or as people list them: each {@code {filter}}, with
 * optional {@code ns}, {@code collation}, {@code sort}, {@code count}, {@code write}, {@code
 * upsert} and {@code multi}.
 */
public final class QueryFile {
  /**
   * @param serverVersion empty unless a log holds the server's start
   */
  public record Contents(List<Query> queries, String serverVersion) {
    public static final Contents NONE = new Contents(List.of(), "");
  }

  private final @Nullable String namespace;
  private final List<Query> listed = new ArrayList<>();
  private final ServerQueries reported;

  private QueryFile(@Nullable String namespace) {
    this.namespace = namespace;
    reported = new ServerQueries(namespace);
  }

  /**
   * @param namespace queries of other collections are left out; null keeps all that are listed
   * @param notes is told of queries that were left out for being incomplete
   */
  public static Contents read(Path file, @Nullable String namespace, Consumer<String> notes) {
    var found = new QueryFile(namespace);
    try (var input = new OpenFile(file)) {
      if (!input.isBson() && ServerLog.startsLikeOne(input.startOfText())) {
        ServerLog.read(input.text(), found::add, found.reported::addIncomplete);
      } else {
        DocumentFile.read(file, input, Content.QUERIES, found::add);
      }
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
    List<Query> queries = new ArrayList<>(found.listed);
    queries.addAll(found.reported.queries());
    if (queries.isEmpty()) {
      throw new BadInputException(
          file + " holds no query" + (namespace == null ? "" : " for " + namespace) + found.hint());
    }
    if (found.reported.incomplete() > 0) {
      notes.accept(file + ": " + found.leftOut());
    }
    return new Contents(queries, found.reported.version());
  }

  private String hint() {
    if (reported.incomplete() > 0) {
      return ": " + leftOut();
    }
    return reported.namespaces().isEmpty()
        ? "; " + Content.QUERIES.advice
        : "; it has queries on " + reported.namespaces();
  }

  private String leftOut() {
    return "left out "
        + Figures.plural(reported.incomplete(), "operation")
        + " whose filter is missing or cut short; a shard's own log has the filters of writes, and"
        + " maxLogSizeKB sets where it cuts";
  }

  private void add(BsonDocument entry) {
    if (entry.isDocument("filter")) {
      addListed(entry);
    } else if (!reported.add(entry)) {
      throw new BadInputException(whyNot(entry));
    }
  }

  private static String whyNot(BsonDocument entry) {
    if (entry.isString("log")) {
      return "it is Docker's json-file log; give the output of 'docker logs', or of 'jq -j .log'";
    }
    boolean stats = entry.get("key") instanceof BsonDocument key && key.containsKey("queryShape");
    return (stats ? "it is from $queryStats, which hides the values; " : "it has no filter; ")
        + Content.QUERIES.advice;
  }

  private void addListed(BsonDocument query) {
    if (!(query.getOrDefault("count", new BsonInt32(1)) instanceof BsonNumber count)
        || !Double.isFinite(count.doubleValue())
        || count.doubleValue() < 0) {
      throw new BadInputException("count must be a number, and not negative");
    }
    if (namespace == null
        || query.getOrDefault("ns", new BsonString(namespace)).equals(new BsonString(namespace))) {
      WriteKind kind = kindOf(query);
      listed.add(
          Query.of(
                  query.getDocument("filter"),
                  query.get("collation"),
                  kind != null || ConfigFields.flag(query, "write"),
                  kind,
                  count.doubleValue())
              .sortedBy(Commands.firstFieldOf(query.get("sort"))));
    }
  }

  /** Null unless the line says how it writes. */
  private static @Nullable WriteKind kindOf(BsonDocument query) {
    boolean many = ConfigFields.flag(query, "multi");
    if (ConfigFields.flag(query, "upsert")) {
      return many ? WriteKind.UPSERT_MANY : WriteKind.UPSERT_ONE;
    }
    return many ? WriteKind.MANY : null;
  }
}
