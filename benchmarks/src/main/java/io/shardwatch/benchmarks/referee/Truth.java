package io.shardwatch.benchmarks.referee;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.Router;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import io.shardwatch.simulation.Story;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;

/** Every write of a history, whether or not the monitor saw it. Times are epoch seconds. */
final class Truth {
  /** The referee runs the monitor with this floor under the hot line. */
  static final double MIN_HOT_RATE = 10;

  static final int MINUTE = 60;

  /**
   * @param stored the bytes that it adds
   */
  record Write(String namespace, BsonDocument fields, String shard, int stored) {}

  private final History history;
  private final Catalog routing;
  private final Story unplayed;

  /**
   * Gives the same writes under their first key, which an update no longer shows after a reshard.
   */
  private final Simulation unchanged;

  private final NavigableMap<Long, List<Write>> bySecond = new TreeMap<>();
  private final Map<Long, Map<String, Long>> minuteCounts = new HashMap<>();

  /**
   * @param unplayed has the documents that were there at the start
   */
  Truth(History history, Catalog routing, Story unplayed) {
    this.unplayed = unplayed;
    unchanged = new Simulation(history.scenario(), Playthrough.START, history.seed());
    this.history = history;
    this.routing = routing;
  }

  void add(long second, List<FeedRecord.Write> writes) {
    var router = new Router(routing);
    Iterator<FeedRecord.Write> twins = unchanged.writesAt(second).iterator();
    List<Write> known = new ArrayList<>();
    for (FeedRecord.Write write : writes) {
      BsonDocument fields = twins.next().documentKey();
      if (!Objects.equals(fields.get("_id"), write.documentKey().get("_id"))) {
        throw new IllegalStateException("a change of routing has changed the simulated writes");
      }
      fields.putAll(requireNonNullElse(write.document(), write.documentKey()));
      known.add(
          new Write(
              write.namespace(),
              fields,
              router.route(write).shard(),
              write.operation() == Operation.INSERT ? write.bytes() : 0));
    }
    bySecond.put(second, known);
  }

  Stream<Write> writes(long from, long until) {
    return bySecond.subMap(from, until).values().stream().flatMap(List::stream);
  }

  /** Writes per second, in the minute before a time. */
  double rate(long time, Predicate<Write> which) {
    return (double) writes(time - MINUTE, time).filter(which).count() / MINUTE;
  }

  double rateOn(String shard, long time) {
    Map<String, Long> counts =
        minuteCounts.computeIfAbsent(
            time,
            end ->
                writes(end - MINUTE, end)
                    .collect(Collectors.groupingBy(Write::shard, Collectors.counting())));
    return (double) counts.getOrDefault(shard, 0L) / MINUTE;
  }

  /** As the manual defines it: twice the lower of the peers' mean and lower median. */
  double hotLine(String shard, long time) {
    double[] peers = peersOf(shard).mapToDouble(peer -> rateOn(peer, time)).sorted().toArray();
    return Math.max(
        MIN_HOT_RATE,
        2 * Math.min(DoubleStream.of(peers).sum() / peers.length, peers[(peers.length - 1) / 2]));
  }

  /** The other shards of its zone. */
  Stream<String> peersOf(String shard) {
    int index = Integer.parseInt(shard.replaceAll("\\D", ""));
    return history.peersIn(index).stream().filter(peer -> peer != index).map(Scenario::shardName);
  }

  boolean isHot(String shard, long time) {
    return rateOn(shard, time) >= hotLine(shard, time);
  }

  /** Gives the shard that any write would have gone to at that time. */
  Function<Write, String> routingAt(long time) {
    Map<String, Layout> layouts = new HashMap<>();
    return write ->
        layouts
            .computeIfAbsent(write.namespace, namespace -> layoutAt(namespace, time))
            .shardOf(write.fields);
  }

  /** Of the documents that were there at the start. */
  long oldBytesWhere(String namespace, Predicate<BsonDocument> which) {
    return unplayed.bytesWhere(namespace, which);
  }

  long newBytesWhere(String namespace, long from, long until, Predicate<BsonDocument> which) {
    return writes(from, until)
        .filter(write -> write.namespace.equals(namespace) && which.test(write.fields))
        .mapToLong(Write::stored)
        .sum();
  }

  Layout layoutAt(String namespace, long time) {
    ClusterTime then = ClusterTime.of(time, 0);
    return new Layout(
        requireNonNull(routing.layoutAt(namespace, then)).pattern(),
        routing.placementOf(namespace, then));
  }
}
