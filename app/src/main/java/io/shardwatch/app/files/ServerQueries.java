package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.query.Commands;
import io.shardwatch.model.mongo.query.QueryDigest;
import io.shardwatch.model.mongo.query.Statement;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** Gathers one collection's queries from the server's log, its profiler and its samples. */
final class ServerQueries {
  static final String SLOW_QUERY = "Slow query";

  static final String BUILD_INFO = "Build Info";

  private static final int MAX_NAMESPACES_NAMED = 10;

  /** The profiler cuts a command at 50 KiB, and canonical JSON is a few times as long. */
  private static final int MAX_FILTER_LENGTH = 1 << 18;

  private static final String NO_COLLECTION = ".$cmd";

  private final @Nullable String wanted;
  private final QueryDigest digest = new QueryDigest(MAX_FILTER_LENGTH);
  private final SortedSet<String> namespaces = new TreeSet<>();

  /** A shard logs each slow write of a command, and then the command, on one connection. */
  private final Set<String> connectionsInAWrite = new HashSet<>();

  private long incomplete;
  private String version = "";

  /**
   * @param wanted null takes the only collection that there is
   */
  ServerQueries(@Nullable String wanted) {
    this.wanted = wanted;
  }

  /** False if the server wrote no such entry. */
  boolean add(BsonDocument entry) {
    if (entry.isString("cmdName") && entry.isDocument("cmd")) {
      if (!isOurs(entry.getDocument("cmd"))) {
        Commands.ofSample(entry).forEach(this::addStatement);
      }
    } else if (entry.isString("op") && entry.isString("ns")) {
      addOperation(text(entry, "op"), entry, "");
    } else if (entry.isString("msg") || entry.isDocument("attr")) {
      addLogged(entry);
    } else {
      return false;
    }
    return true;
  }

  /** Counts an entry that may have held a query, and cannot be read. */
  void addIncomplete() {
    incomplete++;
  }

  /** As of the last start in the log. */
  String version() {
    return version;
  }

  long incomplete() {
    return incomplete;
  }

  /** The first few that have queries. */
  String namespaces() {
    return String.join(", ", namespaces);
  }

  List<Query> queries() {
    if (wanted == null && namespaces.size() > 1) {
      throw new BadInputException(
          "the queries are on several collections; name one after 'review', such as "
              + namespaces());
    }
    return digest.queries();
  }

  private void addLogged(BsonDocument entry) {
    if (text(entry, "msg").equals(BUILD_INFO)
        && entry.get("attr") instanceof BsonDocument start
        && start.get("buildInfo") instanceof BsonDocument build) {
      version = text(build, "version");
    }
    // Other messages may quote a command too.
    if (entry.get("attr") instanceof BsonDocument operation
        && (!entry.containsKey("msg") || text(entry, "msg").equalsIgnoreCase(SLOW_QUERY))) {
      if (entry.get("truncated") instanceof BsonDocument cut && cut.containsKey("command")) {
        addIncomplete(namespaceOf(operation));
      } else {
        addOperation(text(operation, "type"), operation, text(entry, "ctx"));
      }
    }
  }

  /**
   * @param connection empty where it is unknown
   */
  private void addOperation(String type, BsonDocument operation, String connection) {
    BsonDocument command = commandOf(operation);
    if (command.isEmpty() || isOurs(command) || type.equals("getmore") || type.equals("insert")) {
      return;
    }
    String namespace = namespaceOf(operation);
    String name = Commands.nameOf(command);
    boolean writesWereLogged = connectionsInAWrite.remove(connection);
    if (command.containsKey("$truncated")) {
      addIncomplete(namespace);
    } else if (command.isDocument("q")
        || command.isNumber("update")
        || command.isNumber("delete")) {
      addStatement(Commands.ofWrite(command, namespace));
      if (!connection.isEmpty()) {
        connectionsInAWrite.add(connection);
      }
    } else if (!name.equals("update") && !name.equals("delete") && !name.equals("bulkWrite")) {
      Commands.statementsOf(name, command, namespace).forEach(this::addStatement);
    } else if (!writesWereLogged) {
      List<Statement> writes = Commands.statementsOf(name, command, namespace);
      writes.forEach(this::addStatement);
      if (writes.isEmpty()) {
        // Most drivers send the writes beside the command, and the log leaves them out.
        addIncomplete(namespace);
      }
    }
  }

  private void addStatement(Statement statement) {
    if (Scope.ALL.accepts(statement.namespace()) && namespaces.size() < MAX_NAMESPACES_NAMED) {
      namespaces.add(statement.namespace());
    }
    if (isWanted(statement.namespace())) {
      digest.add(statement);
    }
  }

  private void addIncomplete(String namespace) {
    incomplete += isWanted(namespace) ? 1 : 0;
  }

  private boolean isWanted(String namespace) {
    return wanted == null ? Scope.ALL.accepts(namespace) : wanted.equals(namespace);
  }

  /** The catalog connector marks its own reads. */
  private static boolean isOurs(BsonDocument command) {
    return command.get("let") instanceof BsonDocument let && let.containsKey("shardwatch");
  }

  /** A write command has only its database in {@code ns}, and its collection under its name. */
  private static String namespaceOf(BsonDocument operation) {
    String namespace = text(operation, "ns");
    BsonDocument command = commandOf(operation);
    return namespace.endsWith(NO_COLLECTION)
        ? namespace.replace(NO_COLLECTION, '.' + text(command, Commands.nameOf(command)))
        : namespace;
  }

  private static BsonDocument commandOf(BsonDocument operation) {
    return operation.get("command") instanceof BsonDocument command ? command : new BsonDocument();
  }

  private static String text(BsonDocument document, String field) {
    return document.get(field) instanceof BsonString text ? text.getValue() : "";
  }
}
