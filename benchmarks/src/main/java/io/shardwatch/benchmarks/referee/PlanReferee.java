package io.shardwatch.benchmarks.referee;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.bson.BsonDocument;

/** Applies an alert's plan, and no other, to the writes of the next minutes. */
record PlanReferee(History history, Truth truth, Said said) {
  private static final int NEXT_SECONDS = 180;

  /** A plan's figures are of the minute before its last look at the load. */
  private static final int MAX_AGE_SECONDS = 120;

  private static final int RECENT_SECONDS = 240;
  private static final double POINTS = 0.03;
  private static final double BYTES_FACTOR = 1.5;

  /** Smaller moves are a handful of sampled documents, and no one's concern. */
  private static final double NOTABLE_BYTES = 100_000;

  /**
   * @param alerted the shards that are called hot or heating
   */
  void rule(Set<String> alerted) {
    JsonNode plan = said.json().path("plan");
    if (plan.path("steps").isEmpty()) {
      return;
    }

    long now = said.statement().time();
    if (plan.path("progress").asText().equals("not_started")) {
      ruleOnTheFigures(plan, now);
      ruleOnTheBytes(plan, now);
    }
    long elapsed = now - Playthrough.START;
    if (elapsed + NEXT_SECONDS <= History.SECONDS
        && history.isSteady(
            Math.min(now - MAX_AGE_SECONDS, said.time("plan/asOf"))
                - Playthrough.START
                - Truth.MINUTE,
            elapsed + NEXT_SECONDS)
        && History.COLLECTIONS.stream()
            .allMatch(
                namespace ->
                    truth
                        .layoutAt(namespace, now)
                        .equals(truth.layoutAt(namespace, now - MAX_AGE_SECONDS - Truth.MINUTE)))) {
      ruleOnTheEffect(plan, now, alerted);
    }
  }

  private void ruleOnTheFigures(JsonNode plan, long now) {
    long asOf = said.time("plan/asOf");
    boolean agree =
        plan.path("before")
            .propertyStream()
            .allMatch(
                shard ->
                    Math.abs(shard.getValue().asDouble() - truth.rateOn(shard.getKey(), asOf))
                        < 0.1);
    // After a gap, the first figures are of less than a minute.
    boolean partial =
        history.outage() != null
            && history
                .outage()
                .overlaps(asOf - Playthrough.START - 2 * Truth.MINUTE, asOf - Playthrough.START);
    said.rule(
        Claim.FIGURES_AGREE,
        (agree || partial)
            && (now - asOf <= MAX_AGE_SECONDS
                || !said.text("kind").startsWith("hot_shard")
                || history.outage() != null),
        "the plan's figures are of another time");
  }

  /** Once for each time that they are worked out, unless the feed has lost inserts. */
  private void ruleOnTheBytes(JsonNode plan, long now) {
    History.Outage outage = history.outage();
    if (said.time("plan/asOf") != now
        || plan.path("cure").asText().equals("reshard")
        || (outage != null && outage.from() < now - Playthrough.START)) {
      return;
    }
    Layout before = truth.layoutAt(said.text("namespace"), now);
    Layout after = before.after(plan);
    Predicate<BsonDocument> moves = fields -> !before.shardOf(fields).equals(after.shardOf(fields));
    // A new key comes with a new stored sample, which is all that tells of the inserts before it.
    long recently =
        before.key().equals(truth.layoutAt(said.text("namespace"), now - RECENT_SECONDS).key())
            ? now - RECENT_SECONDS
            : now;
    double inserted = truth.newBytesWhere(said.text("namespace"), recently, now, moves);
    double old =
        truth.oldBytesWhere(said.text("namespace"), moves)
            + truth.newBytesWhere(said.text("namespace"), 0, recently, moves);
    double bytes = inserted + old;
    double promised = plan.path("bytesMoved").asDouble();
    // The stated margin excuses only what a sample must tell, and not the latest inserts.
    double margin = plan.path("bytesMargin").asDouble();
    if (Math.max(bytes, promised) > NOTABLE_BYTES) {
      said.rule(
          Claim.BYTES_MOVED,
          Math.max(inserted, bytes - margin) <= BYTES_FACTOR * promised
              && promised - margin <= BYTES_FACTOR * bytes,
          "it moves %.0f old bytes and %.0f new ones".formatted(old, inserted));
    }
  }

  private void ruleOnTheEffect(JsonNode plan, long now, Set<String> alerted) {
    String namespace = said.text("namespace");
    Function<Truth.Write, String> routing = truth.routingAt(now);
    Layout planned = truth.layoutAt(namespace, now).after(plan);
    Map<String, Double> before = sharesUnder(routing, now);
    Map<String, Double> after =
        sharesUnder(
            write ->
                write.namespace().equals(namespace)
                    ? planned.shardOf(write.fields())
                    : routing.apply(write),
            now);
    ToDoubleFunction<String> gain =
        shard -> after.getOrDefault(shard, 0.0) - before.getOrDefault(shard, 0.0);
    String found = "shares go from " + before + " to " + after;
    said.rule(
        Claim.PLAN_SPARES_HOT_SHARDS,
        alerted.stream().allMatch(shard -> gain.applyAsDouble(shard) < POINTS / 2),
        found);
    if (!said.shard().isEmpty() && !plan.path("progress").asText().equals("done")) {
      JsonNode alone = plan.path("predictedAlone");
      double predicted =
          alone.path(said.shard()).asDouble()
              / alone.valueStream().mapToDouble(JsonNode::asDouble).sum();
      boolean cools = !said.is("kind", "hot_shard") || gain.applyAsDouble(said.shard()) < 0;
      said.rule(
          Claim.PLAN_EFFECT,
          cools && Math.abs(after.getOrDefault(said.shard(), 0.0) - predicted) <= POINTS,
          found);
    }
  }

  private Map<String, Double> sharesUnder(Function<Truth.Write, String> routing, long now) {
    List<Truth.Write> next = truth.writes(now, now + NEXT_SECONDS).toList();
    return next.stream()
        .collect(
            Collectors.groupingBy(
                routing, TreeMap::new, Collectors.summingDouble(write -> 1.0 / next.size())));
  }
}
