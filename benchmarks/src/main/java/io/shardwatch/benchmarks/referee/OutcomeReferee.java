package io.shardwatch.benchmarks.referee;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Checks why an alert ended, by routing the same writes as they were before and after. */
record OutcomeReferee(Truth truth, Said said) {
  /** Less of a shard's or a key's load than this has not gone elsewhere, but drifted. */
  private static final double NOTABLE = 0.05;

  void rule() {
    String reason = said.json().at("/outcome/reason").asText();
    String shard = said.json().at("/outcome/measuredOn").asText();
    long end = said.time("at");
    Function<Truth.Write, String> before = truth.routingAt(said.time("since") - Truth.MINUTE);
    boolean ofShard = said.text("kind").startsWith("hot_shard");
    Predicate<Truth.Write> counted =
        write -> ofShard || write.namespace().equals(said.text("namespace"));
    double unchanged = truth.rate(end, counted.and(write -> before.apply(write).equals(shard)));
    double measured = truth.rate(end, counted.and(write -> write.shard().equals(shard)));
    String found =
        "%s takes %.1f, and would take %.1f unchanged".formatted(shard, measured, unchanged);
    boolean hot = said.is("kind", "hot_shard");
    if (reason.equals("fixed")) {
      boolean stillThere =
          !hot
              || unchanged
                  >= 0.7
                      * Math.min(
                          truth.hotLine(shard, end), truth.hotLine(shard, said.time("since")));
      said.rule(
          Claim.FIXED,
          (stillThere && measured < (1 - NOTABLE) * unchanged)
              || (hot && curesAnEarlierSpell(shard, end)),
          found);
    } else if (reason.equals("load_fell") && hot) {
      // An earlier cure of another collection says nothing of the load that the alert blames.
      double blamed =
          truth.rate(
              end,
              write ->
                  (write.namespace().equals(said.text("namespace"))
                          ? before.apply(write)
                          : write.shard())
                      .equals(shard));
      said.rule(
          Claim.LOAD_FELL,
          blamed < 1.1 * truth.hotLine(shard, end)
              && whileFiring()
                  .anyMatch(time -> measured < (1 - NOTABLE) * truth.rateOn(shard, time)),
          found);
    } else if (reason.equals("peers_rose")) {
      double line = truth.hotLine(shard, end);
      said.rule(
          Claim.PEERS_ROSE,
          whileFiring()
              .filter(time -> truth.isHot(shard, time))
              .anyMatch(
                  time -> line / truth.hotLine(shard, time) > truth.rateOn(shard, time) / measured),
          found);
    }
  }

  /** Each slice, from the minutes in which the alert was pending. */
  private LongStream whileFiring() {
    long from = Math.max(Playthrough.START + Truth.MINUTE, said.time("since") - 3 * Truth.MINUTE);
    return Referee.slices(from, said.time("at") - 1);
  }

  /** A batch job is fixed between its runs, if one of its runs would now leave the shard cooler. */
  private boolean curesAnEarlierSpell(String shard, long end) {
    long fired = said.time("since");
    Function<Truth.Write, String> now = truth.routingAt(end);
    boolean returned =
        LongStream.iterate(
                fired - 5 * Truth.MINUTE, time -> time > Playthrough.START, time -> time - 30)
            .anyMatch(time -> truth.isHot(shard, time));
    return returned
        && LongStream.iterate(fired, time -> time < end, time -> time + 30)
            .anyMatch(
                time ->
                    truth.isHot(shard, time)
                        && truth.rate(time, write -> now.apply(write).equals(shard))
                            < 0.8 * truth.rateOn(shard, time));
  }
}
