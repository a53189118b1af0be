package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says why a plan has no steps, and what to do instead. */
final class NoRemedyText {
  /** Follows every sentence that asks for query sampling, which never ends by itself. */
  static final String END_SAMPLING =
      " To end the sampling, run configureQueryAnalyzer with mode \"off\" and no samplesPerSecond.";

  /** Each takes the collection's name, and then those of the other plans that the shard needs. */
  private static final Map<NoRemedy, String> TEXTS =
      Map.ofEntries(
          Map.entry(NoRemedy.NONE_NEEDED, "Nothing needs to be done to %s."),
          Map.entry(NoRemedy.OTHER_PLANS, "The plans for %2$s are enough, so leave %1$s as it is."),
          Map.entry(
              NoRemedy.TOO_LITTLE_EVIDENCE,
              "Too few writes to %s have been sampled for a plan. One follows as soon as there are"
                  + " enough."),
          Map.entry(
              NoRemedy.ONE_DOCUMENT,
              "These writes go to one document, so no shard key can spread them. The application"
                  + " must change: batch the writes, or divide the document, as with a counter kept"
                  + " in several parts."),
          Map.entry(
              NoRemedy.NO_GOOD_KEY,
              "No key that was tried would cure this, be accepted by MongoDB and keep the known"
                  + " writes working. The review of %s says why the nearest fail, and how to search"
                  + " more fields."),
          Map.entry(
              NoRemedy.NO_ROOM,
              "No other shard has room for this load. Add a shard, or lower the load."),
          Map.entry(
              NoRemedy.COOL_OTHERS_FIRST,
              "The shards that could take this load are hot or heating themselves. See to their"
                  + " alerts first, and a plan for %s follows."),
          Map.entry(
              NoRemedy.HELD_BY_ZONES,
              "Zones keep the busy ranges of %s away from the cooler shards. Add a shard to their"
                  + " zone, or remove a "
                  + ZoneRange.PIN_PREFIX
                  + " zone range that is no longer needed."),
          Map.entry(
              NoRemedy.NO_RANGE_TO_MOVE,
              "No move within %s would cool the shard for long: its writes are spread as thinly as"
                  + " its data, or sit in ranges that cannot move. Look at the other collections on"
                  + " the shard."),
          Map.entry(
              NoRemedy.SLOW_THE_SWEEP,
              "No move is advised, since the job would soon leave any range of %s that was moved."
                  + " Slow the job, or run it on ranges of several shards at once."),
          Map.entry(
              NoRemedy.FAILED,
              "shardwatch could not make a plan for %s, which is a fault of its own. Its log has"
                  + " the details."),
          Map.entry(
              NoRemedy.NO_SHARDS,
              "This is a replica set without shards. Give it larger servers, or make it a sharded"
                  + " cluster and shard %s on the key from its review."),
          Map.entry(
              NoRemedy.UNTRACKED,
              "These collections are past the limit of those tracked by name. Split the cluster's"
                  + " databases among several monitors with --include to find them."),
          Map.entry(
              NoRemedy.HEATS_ANOTHER_METRIC,
              "The moves within %s that would cool this shard would overload another in reads,"
                  + " writes, written bytes or busy time, so none is advised. See to that shard"
                  + " first, or add one."),
          Map.entry(
              NoRemedy.ADD_SHARDS,
              "No move helps a cluster that is full. Add shards or give them more room. 'shardwatch"
                  + " capacity' says how many, and what they would not help."),
          Map.entry(
              NoRemedy.CHECK_POOLS,
              "Lower maxPoolSize in the applications, give each only a few routers with"
                  + " srvMaxHosts, and see that none names this router alone. Or add routers."),
          Map.entry(
              NoRemedy.WRITES_FIRST,
              "Another alert on %s has the plan for its writes, and a collection has one plan at a"
                  + " time. Its reads are planned for once that alert has ended or is muted."),
          Map.entry(
              NoRemedy.SAMPLE_READS,
              "No plan can be made until it is known which keys of %s are read. Turn on query"
                  + " sampling with this command, as a user with dbAdmin or clusterManager. It"
                  + " moves no data, and stores 5 queries a second, with their values, in the"
                  + " cluster."
                  + END_SAMPLING),
          Map.entry(
              NoRemedy.READS_UNKNOWN,
              "No plan can be made, since MongoDB samples queries only from 7.0. Find the keys of"
                  + " %s that are read most in the application, or with the profiler on that"
                  + " shard."),
          Map.entry(
              NoRemedy.READS_UNPLACED,
              "The sampled queries on %s do not account for these reads: they are too few or too"
                  + " old, or do not each ask for one whole key value. If sampling is on, a plan"
                  + " may follow with the next samples. Otherwise look at $listSampledQueries, and"
                  + " turn sampling on again with configureQueryAnalyzer."
                  + END_SAMPLING),
          Map.entry(
              NoRemedy.ONE_READ_VALUE,
              "One key value of %s takes these reads, and moving it would only move the heat. Cache"
                  + " it in the application. A refined key helps only if the reads also name the"
                  + " added field."),
          Map.entry(
              NoRemedy.NO_READS_TO_MOVE,
              "No move within %s would cool the shard: the others have no room for these reads, or"
                  + " zones or sizes hold the ranges. Cache the reads, or add a shard."),
          Map.entry(
              NoRemedy.LOAD_UNPLACED,
              "There is no plan, since it is not known which ranges of %s carry this load. Compare"
                  + " its operations by shard on the collection dashboard. If every shard is near"
                  + " its capacity, add one."),
          Map.entry(
              NoRemedy.NEEDS_A_KEY,
              "There is no plan, since the writes to %s do not show which key would spread this"
                  + " load. Cache what is read most, or shard it on a field that its busiest"
                  + " queries name. Give those to its review with --queries."),
          Map.entry(
              NoRemedy.CHECK_DOCUMENTS,
              "There is no plan, since moves that even out the number of writes would not even out"
                  + " their bytes. Find what writes large documents or fields to %s on that shard,"
                  + " and whether it could set only what changes."),
          Map.entry(
              NoRemedy.CHECK_INDEXES,
              "Neither a new key nor a move is advised. Look in that shard's slow query log for"
                  + " operations on %s with COLLSCAN, many docsExamined or writeConflicts, and"
                  + " compare its indexes across the shards with $indexStats. If they are as on the"
                  + " peers, check the shard's disk and CPU."),
          Map.entry(
              NoRemedy.CHECK_SHARD,
              "Neither a new key nor a move is advised, since more than %s is slow there. Check the"
                  + " shard's disk, CPU and cache, its replication lag, and whether a backup, an"
                  + " index build or a migration is running."),
          Map.entry(
              NoRemedy.CHECK_TIME_SERIES,
              "There is no plan, since %s is a time-series collection, whose keys shardwatch does"
                  + " not see. Check that its queries filter on the metaField and on time, and that"
                  + " its inserts come in batches. To spread it, its shard key needs a metaField"
                  + " with many values: on time alone, all new data goes to one shard."));

  private NoRemedyText() {}

  /**
   * @param shard that of the alert which carries the plan, if there is one
   */
  static String of(NoRemedy reason, Plan plan, @Nullable String shard) {
    return requireNonNull(TEXTS.get(reason))
        .formatted(plan.namespace(), String.join(" and ", plan.effect().plansNeededBy(shard)));
  }

  /** Empty unless sampling is what the plan asks for. */
  static List<String> commands(Plan plan) {
    String namespace = ShellSyntax.quote(plan.namespace());
    return plan.cure() == NoRemedy.SAMPLE_READS
        ? List.of(
            "db.adminCommand({configureQueryAnalyzer: %s, mode: \"full\", samplesPerSecond: 5});"
                .formatted(namespace),
            "// To end it: db.adminCommand({configureQueryAnalyzer: %s, mode: \"off\"});"
                .formatted(namespace))
        : List.of();
  }
}
