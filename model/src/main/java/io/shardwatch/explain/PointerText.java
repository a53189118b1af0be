package io.shardwatch.explain;

import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says what to look at, where a metric other than writes leaves a plan without steps. */
final class PointerText {
  /** Follows every sentence that asks for query sampling, which never ends by itself. */
  static final String END_SAMPLING =
      " To end the sampling, run configureQueryAnalyzer with mode \"off\" and no samplesPerSecond.";

  /** Each takes the collection's name. */
  private static final Map<Cure, String> TEXTS =
      Map.ofEntries(
          Map.entry(
              Cure.HEATS_ANOTHER_METRIC,
              "The moves within %s that would cool this shard would overload another in reads,"
                  + " writes, written bytes or busy time, so none is advised. See to that shard"
                  + " first, or add one."),
          Map.entry(
              Cure.ADD_SHARDS,
              "No move helps a cluster that is full. Add shards or give them more room. 'shardwatch"
                  + " capacity' says how many, and what they would not help."),
          Map.entry(
              Cure.CHECK_POOLS,
              "Lower maxPoolSize in the applications, give each only a few routers with"
                  + " srvMaxHosts, and see that none names this router alone. Or add routers."),
          Map.entry(
              Cure.WRITES_FIRST,
              "Another alert on %s has the plan for its writes, and a collection has one plan at a"
                  + " time. Its reads are planned for once that alert has ended or is muted."),
          Map.entry(
              Cure.SAMPLE_READS,
              "No plan can be made until it is known which keys of %s are read. Turn on query"
                  + " sampling with this command, as a user with dbAdmin or clusterManager. It"
                  + " moves no data, and stores 5 queries a second, with their values, in the"
                  + " cluster."
                  + END_SAMPLING),
          Map.entry(
              Cure.READS_UNKNOWN,
              "No plan can be made, since MongoDB samples queries only from 7.0. Find the keys of"
                  + " %s that are read most in the application, or with the profiler on that"
                  + " shard."),
          Map.entry(
              Cure.READS_UNPLACED,
              "The sampled queries on %s do not account for these reads: they are too few or too"
                  + " old, or do not each ask for one whole key value. If sampling is on, a plan"
                  + " may follow with the next samples. Otherwise look at $listSampledQueries, and"
                  + " turn sampling on again with configureQueryAnalyzer."
                  + END_SAMPLING),
          Map.entry(
              Cure.ONE_READ_VALUE,
              "One key value of %s takes these reads, and moving it would only move the heat. Cache"
                  + " it in the application. A refined key helps only if the reads also name the"
                  + " added field."),
          Map.entry(
              Cure.NO_READS_TO_MOVE,
              "No move within %s would cool the shard: the others have no room for these reads, or"
                  + " zones or sizes hold the ranges. Cache the reads, or add a shard."),
          Map.entry(
              Cure.LOAD_UNPLACED,
              "There is no plan, since it is not known which ranges of %s carry this load. Compare"
                  + " its operations by shard on the collection dashboard. If every shard is near"
                  + " its capacity, add one."),
          Map.entry(
              Cure.NEEDS_A_KEY,
              "There is no plan, since the writes to %s do not show which key would spread this"
                  + " load. Cache what is read most, or shard it on a field that its busiest"
                  + " queries name. Give those to its review with --queries."),
          Map.entry(
              Cure.CHECK_DOCUMENTS,
              "There is no plan, since moves that even out the number of writes would not even out"
                  + " their bytes. Find what writes large documents or fields to %s on that shard,"
                  + " and whether it could set only what changes."),
          Map.entry(
              Cure.CHECK_INDEXES,
              "Neither a new key nor a move is advised. Look in that shard's slow query log for"
                  + " operations on %s with COLLSCAN, many docsExamined or writeConflicts, and"
                  + " compare its indexes across the shards with $indexStats. If they are as on the"
                  + " peers, check the shard's disk and CPU."),
          Map.entry(
              Cure.CHECK_SHARD,
              "Neither a new key nor a move is advised, since more than %s is slow there. Check the"
                  + " shard's disk, CPU and cache, its replication lag, and whether a backup, an"
                  + " index build or a migration is running."),
          Map.entry(
              Cure.CHECK_TIME_SERIES,
              "There is no plan, since %s is a time-series collection, whose keys shardwatch does"
                  + " not see. Check that its queries filter on the metaField and on time, and that"
                  + " its inserts come in batches. To spread it, its shard key needs a metaField"
                  + " with many values: on time alone, all new data goes to one shard."));

  private PointerText() {}

  /** Empty for the cures of writes. */
  static Optional<String> of(Plan plan) {
    return Optional.ofNullable(TEXTS.get(plan.cure()))
        .map(text -> text.formatted(plan.namespace()));
  }

  /** Empty unless sampling is what the plan asks for. */
  static List<String> commands(Plan plan) {
    String namespace = ShellSyntax.quote(plan.namespace());
    return plan.cure() == Cure.SAMPLE_READS
        ? List.of(
            "db.adminCommand({configureQueryAnalyzer: %s, mode: \"full\", samplesPerSecond: 5});"
                .formatted(namespace),
            "// To end it: db.adminCommand({configureQueryAnalyzer: %s, mode: \"off\"});"
                .formatted(namespace))
        : List.of();
  }
}
