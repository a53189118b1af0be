package io.shardwatch.model.engine.check;

import io.shardwatch.model.mongo.routing.ConfigFields;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/**
 * What has gone wrong for the balancer in the last day, and has not succeeded since.
 *
 * @param rounds null if its latest round had no error
 * @param migrations by collection
 */
public record BalancerLog(@Nullable Failures rounds, Map<String, Failures> migrations) {
  /**
   * @param lastAt in epoch seconds
   * @param message the server's own words on the latest of them; empty if it logged none
   */
  public record Failures(int count, long lastAt, String message) {
    Failures afterAnOlder(Failures older) {
      return new Failures(count + older.count, lastAt, message.isEmpty() ? older.message : message);
    }
  }

  /**
   * @param actions the entries of {@code config.actionlog}, newest first
   * @param changes those of {@code config.changelog}, newest first
   */
  public static BalancerLog of(List<BsonDocument> actions, List<BsonDocument> changes, long now) {
    Failures rounds =
        recent(actions, "balancer.round", now)
            .takeWhile(round -> ConfigFields.flag(round.getDocument("details"), "errorOccurred"))
            .map(BalancerLog::failure)
            .reduce(Failures::afterAnOlder)
            .orElse(null);
    Map<String, Failures> migrations = new TreeMap<>();
    Set<String> succeeded = new HashSet<>();
    for (BsonDocument move : recent(changes, "moveChunk.from", now).toList()) {
      String namespace = move.getString("ns").getValue();
      if (new BsonString("success").equals(move.getDocument("details").get("note"))) {
        succeeded.add(namespace);
      } else if (!succeeded.contains(namespace)) {
        migrations.merge(namespace, failure(move), Failures::afterAnOlder);
      }
    }
    return new BalancerLog(rounds, migrations);
  }

  private static Stream<BsonDocument> recent(List<BsonDocument> entries, String what, long now) {
    return entries.stream()
        .filter(entry -> new BsonString(what).equals(entry.get("what")))
        .filter(entry -> now - secondOf(entry) < Duration.ofDays(1).toSeconds());
  }

  private static Failures failure(BsonDocument entry) {
    return new Failures(
        1,
        secondOf(entry),
        entry.getDocument("details").getString("errmsg", new BsonString("")).getValue());
  }

  private static long secondOf(BsonDocument entry) {
    return entry.getDateTime("time").getValue() / 1000;
  }
}
