package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.InProgress;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Looks at which applications have operations in progress. The connector hears nothing of alerts,
 * so it goes by its own polls, and looks most while a shard stands out.
 */
final class ClientSampler {
  /**
   * On shards that are busy for less of the time than this, a look would hardly ever find anything.
   */
  private static final double MIN_BUSY = 0.02;

  /** Well below the usual hot line, so that a forecast has its clients too. */
  private static final double STANDS_OUT = 1.2;

  private static final int MAX_LOOKS = 5;

  /** A look costs a primary half as much as a poll, so an even cluster gets one in this many. */
  private static final int POLLS_PER_LOOK = 3;

  /** Of the earlier polls. In a single one, a checkpoint can make any shard stand out. */
  private static final double MEMORY = 0.7;

  /** With the longest names, a poll gains under 30 kB. */
  private static final int MAX_KEPT = 50;

  /** The server groups them, so that only names leave it. A command's first field is its name. */
  static final List<BsonDocument> PIPELINE =
      Stream.of(
              "{$currentOp: {allUsers: true}}",
              """
              {$match: {clientMetadata: {$exists: true}, ns: {$not: /^(admin|config|local)[.]|^$/},
                op: {$in: ['insert', 'update', 'remove', 'query', 'getmore', 'command']},
                'clientMetadata.application.name': {$ne: 'shardwatch'}}}
              """,
              """
              {$group: {seen: {$sum: 1}, _id: {shard: '$shard', ns: '$ns',
                application: '$clientMetadata.application.name',
                operation: {$cond: [{$eq: ['$op', 'command']},
                  {$let: {vars: {first: {$first: {$objectToArray: '$command'}}}, in: '$$first.k'}},
                  '$op']}}}}
              """,
              "{$sort: {seen: -1}}",
              "{$limit: " + MAX_KEPT + "}")
          .map(BsonDocument::parse)
          .toList();

  /** The names that {@code $currentOp} has for commands that users know by another. */
  private static final Map<String, String> COMMANDS =
      Map.of(
          "remove",
          "delete",
          "query",
          "find",
          "getmore",
          "getMore",
          "$truncated",
          "command",
          "",
          "command");

  private final Supplier<List<BsonDocument>> look;
  private final Scope scope;
  private final Map<InProgress, Long> seen = new HashMap<>();
  private final Map<String, Double> recentMicros = new HashMap<>();
  private long polls;
  private int looksDue;

  /**
   * @param look runs the {@link #PIPELINE}
   */
  ClientSampler(Supplier<List<BsonDocument>> look, Scope scope) {
    this.look = look;
    this.scope = scope;
  }

  /** Hands over what has been seen, and lets the poll say how often to look until the next. */
  synchronized LoadPoll addTo(LoadPoll poll) {
    List<InProgress> all =
        seen.entrySet().stream()
            .sorted(Map.Entry.<InProgress, Long>comparingByValue().reversed())
            .limit(MAX_KEPT)
            .map(
                one ->
                    new InProgress(
                        one.getKey().shard(),
                        one.getKey().namespace(),
                        one.getKey().application(),
                        one.getKey().operation(),
                        one.getValue()))
            .toList();
    seen.clear();
    looksDue = looksAfter(poll);
    return poll.with(all);
  }

  /** Takes one look, if one is due. A look that fails is the last until the next poll. */
  void advance() {
    if (takeATurn()) {
      note(Reading.of(look).value());
    }
  }

  private synchronized boolean takeATurn() {
    looksDue = Math.max(-1, looksDue - 1);
    return looksDue >= 0;
  }

  private synchronized void note(@Nullable List<BsonDocument> rows) {
    if (rows == null) {
      looksDue = 0;
      return;
    }
    for (BsonDocument row : rows) {
      BsonDocument id = row.getDocument("_id");
      String operation = text(id, "operation");
      if (scope.accepts(text(id, "ns"))) {
        seen.merge(
            new InProgress(
                text(id, "shard"),
                text(id, "ns"),
                text(id, "application"),
                COMMANDS.getOrDefault(operation, operation),
                0),
            MongoReads.count(row, "seen"),
            Long::sum);
      }
    }
  }

  private int looksAfter(LoadPoll poll) {
    Map<String, Long> micros = new HashMap<>();
    poll.work()
        .values()
        .forEach(
            byShard ->
                byShard.forEach((shard, work) -> micros.merge(shard, work.micros(), Long::sum)));
    if (!poll.unknownShards().isEmpty()
        || micros.values().stream().allMatch(its -> its < MIN_BUSY * 1000 * poll.millis())) {
      recentMicros.clear();
      return 0;
    }
    recentMicros.keySet().retainAll(micros.keySet());
    micros.forEach(
        (shard, its) ->
            recentMicros.merge(shard, (double) its, (before, now) -> MEMORY * before + now));
    DoubleSummaryStatistics busy =
        recentMicros.values().stream().mapToDouble(Double::doubleValue).summaryStatistics();
    if (busy.getCount() == 1 || busy.getMax() >= STANDS_OUT * busy.getAverage()) {
      return MAX_LOOKS;
    }
    return polls++ % POLLS_PER_LOOK == 0 ? 1 : 0;
  }

  private static String text(BsonDocument document, String field) {
    return document.isString(field) ? document.getString(field).getValue() : "";
  }
}
