package io.shardwatch.explain;

import io.shardwatch.model.Figures;
import io.shardwatch.model.Names;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Execution;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what a plan does and what it should bring. It names no key value.
 *
 * @param shard that of the alert which carries it, if there is one
 */
public record PlanText(Advice advice, @Nullable String shard) {
  public static final String PENDING = "A plan follows shortly.";

  private static final String NOTHING_TO_UNDO = "There is nothing to undo.";

  public PlanText(Advice advice) {
    this(advice, null);
  }

  /** What to do, the expected effect, and then the risks. */
  public List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    progress().ifPresent(sentences::add);
    sentences.add(action());
    sentences.addAll(effect());
    sentences.addAll(turns());
    sentences.addAll(risks());
    return sentences;
  }

  /** Empty before it has started. */
  public Optional<String> progress() {
    return switch (advice.progress()) {
      case NOT_STARTED, ENDED -> Optional.empty();
      case UNDER_WAY ->
          Optional.of(
              "This plan is under way. If its script has stopped, run it again." + execution());
      case STALLED ->
          Optional.of(
              "This plan has stalled. Run its script again, or give it up with "
                  + abandonCommand()
                  + '.'
                  + execution());
      case DONE ->
          Optional.of("This plan has been carried out, and the rates will show it within minutes.");
      case ABANDONED ->
          Optional.of(
              "This plan has been given up. Any new one starts from where the cluster is now.");
    };
  }

  /** Which plans cannot run beside it, and which goes first. */
  public List<String> turns() {
    String clash =
        "It cannot run beside the plan for %s, as no script runs while a collection is being"
            + " copied. %s";
    return Stream.concat(
            advice.waitsFor().stream()
                .limit(1)
                .map(
                    any ->
                        clash.formatted(
                            String.join(" or ", advice.waitsFor()), "Run this one afterwards.")),
            advice.holdsUp().stream()
                .limit(1)
                .map(
                    any ->
                        clash.formatted(
                            String.join(" or ", advice.holdsUp()), "Run this one first.")))
        .toList();
  }

  /** A name that a shell would read as more than text is left to the user to quote. */
  private String abandonCommand() {
    String namespace = plan().namespace();
    return "shardwatch plan "
        + (namespace.matches("\\w[\\w.-]*") ? namespace : "NAMESPACE")
        + " --abandon";
  }

  private String execution() {
    Execution done = advice.execution();
    if (done == null) {
      return "";
    }
    return " It has done %d of %s%s.%s"
        .formatted(
            done.stepsDone(),
            Figures.plural(done.steps(), "step"),
            done.bytesDone() == null
                ? ""
                : ", and moved " + Figures.bytes((double) done.bytesDone()),
            ActivityText.failures(done.failures(), done.lastError()));
  }

  public List<String> risks() {
    return new RiskText(plan()).sentences();
  }

  /** The load that it should leave, and the bytes that it moves. */
  public List<String> effect() {
    List<String> sentences = new ArrayList<>();
    if (!plan().steps().isEmpty() || plan().cure() == Remedy.WAIT_FOR_BALANCER) {
      prediction().ifPresent(sentences::add);
    }
    bytes().ifPresent(sentences::add);

    return sentences;
  }

  public String action() {
    if (plan().cure() instanceof NoRemedy reason) {
      return NoRemedyText.of(reason, plan(), shard);
    }
    String namespace = plan().namespace();
    return switch ((Remedy) plan().cure()) {
      case WAIT_FOR_BALANCER ->
          "Wait for the balancer. The load of "
              + namespace
              + " follows its data, which the balancer is still spreading over the shards.";
      case SPLIT -> splits().strip();
      case MOVE_RANGES -> splits() + "Keep the key of " + namespace + ", and " + moves() + '.';
      case MOVE_COLLECTION ->
          "Move "
              + namespace
              + " to "
              + plan().stepsOf(Step.MoveCollection.class).get(0).toShard()
              + '.';
      case REFINE ->
          "Refine the key of "
              + namespace
              + " to "
              + plan().key()
              + ", so that its values can be divided"
              + (targets().isEmpty() ? "" : ", and " + moves())
              + '.';
      case RESHARD ->
          "Reshard "
              + namespace
              + " to "
              + plan().key()
              + ", since neither moves nor a refine would last.";
      case SHARD -> "Shard " + namespace + " on " + plan().key() + ", and spread its ranges.";
      case PRE_SPLIT ->
          "Before the tenant arrives, place its empty range of %s: %s."
              .formatted(namespace, moves());
      case ISOLATE ->
          "Keep the tenant's range of %s on %s with one zone, and the rest off it with another."
              .formatted(
                  namespace, String.join(", ", plan().stepsOf(Step.Zone.class).get(0).shards()));
    };
  }

  public String undo() {
    if (!(plan().cure() instanceof Remedy remedy)) {
      return NOTHING_TO_UNDO;
    }
    boolean moves = !targets().isEmpty() && plan().cure() != Remedy.SHARD;
    String back =
        "Paste the script again with undo set to true, which moves everything back. By default"
            + " MongoDB keeps a range for 15 minutes after it has left a shard, and for an hour"
            + " from 8.2, so the script may wait that long.";
    return switch (remedy) {
      case MOVE_RANGES, PRE_SPLIT -> back;
      case ISOLATE ->
          "Paste the script again with undo set to true, which removes the zones. The balancer then"
              + " evens the data out again.";
      case MOVE_COLLECTION ->
          "Paste the script again with undo set to true, which copies the collection back.";
      case REFINE ->
          "The refine cannot be undone; only a reshard returns to "
              + plan().start().key()
              + '.'
              + (moves ? " For the moves: " + back : "");
      case RESHARD ->
          "Until the reshard commits, abortReshardCollection stops it. After that, only another"
              + " reshard returns to "
              + plan().start().key()
              + '.';
      case SHARD ->
          "From MongoDB 8.0, unshardCollection undoes it by copying the collection. Before 8.0 it"
              + " cannot be undone.";
      case SPLIT -> "A split moves no data, and needs no undo.";
      case WAIT_FOR_BALANCER -> NOTHING_TO_UNDO;
    };
  }

  private String splits() {
    int count = plan().stepsOf(Step.Split.class).size();
    return count == 0
        ? ""
        : "Split %s of %s, which holds many key values; that clears the flag and moves no data. "
            .formatted(count == 1 ? "the flagged chunk" : "each flagged chunk", plan().namespace());
  }

  private String moves() {
    int trades = plan().stepsOf(Step.Trade.class).size();
    return "move "
        + Figures.plural(targets().size(), "range")
        + " to "
        + targets().stream().distinct().sorted(Names.NATURAL).collect(Collectors.joining(", "))
        + (trades == 0
            ? ""
            : ", with "
                + Figures.plural(trades, "cold range")
                + " going back so that the bytes stay even");
  }

  private List<String> targets() {
    return plan().stepsOf(Step.MoveRange.class).stream()
        .filter(Step.MoveRange::changesShard)
        .map(Step.MoveRange::toShard)
        .toList();
  }

  /** Its own effect first, and then what other plans must add. */
  private Optional<String> prediction() {
    Effect.Prediction load = plan().prediction();
    String named = shard != null ? shard : plan().mostRelieved().orElse(null);
    if (named == null
        || !load.alone().containsKey(named)
        || plan().risks().contains(Risk.NO_CLUSTER_YET)
        || plan().cure() == Remedy.SPLIT) {
      return Optional.empty();
    }
    var unit = new MetricText(plan().metric());
    String after = unit.rate(load.alone().getOrDefault(named, 0.0));
    String own =
        load.relieves(named)
            ? "take %s from %s to about %s"
                .formatted(named, unit.amount(load.before().getOrDefault(named, 0.0)), after)
            : "leave %s at about %s".formatted(named, after);
    List<String> others = plan().effect().plansNeededBy(named);
    String needs =
        others.isEmpty()
            ? ""
            : " With the plan%s for %s too, %s should take about %s."
                .formatted(
                    others.size() > 1 ? "s" : "",
                    String.join(", ", others),
                    named,
                    unit.amount(load.together().getOrDefault(named, 0.0)));
    return Optional.of(
        "That should %s, and leave no shard above %s.%s"
            .formatted(own, unit.amount(Collections.max(load.alone().values())), needs));
  }

  private Optional<String> bytes() {
    Long bytes = plan().effect().bytesMoved();
    if (plan().steps().isEmpty()
        || Set.of(Remedy.SPLIT, Remedy.PRE_SPLIT, Remedy.ISOLATE).contains(plan().cure())) {
      return Optional.empty();
    }
    if (bytes == null) {
      return Optional.of("The bytes that it moves are not known.");
    }
    long margin = plan().effect().bytesMargin();
    String bound =
        3 * margin > bytes
            ? "; few of those documents were sampled, so it may be up to "
                + Figures.bytes((double) (bytes + margin))
            : "";
    return Optional.of(
        bytes == 0 && targets().isEmpty()
            ? "It moves no data."
            : "It moves about " + Figures.bytes((double) bytes) + bound + '.');
  }

  private Plan plan() {
    return advice.plan();
  }
}
