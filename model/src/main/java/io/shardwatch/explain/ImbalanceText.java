package io.shardwatch.explain;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.check.BalancerLog;
import io.shardwatch.model.engine.check.Imbalance;
import io.shardwatch.model.engine.check.Imbalance.Obstacle;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.plan.ByteGap;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with the spread of the bytes or with the balancer, and what to do. */
record ImbalanceText(Imbalance imbalance) {
  static final String STARTING_RISK =
      "It may be off on purpose, as for a backup or an upgrade, so ask first. Its migrations add"
          + " load to the shards.";

  String kind() {
    if (imbalance instanceof Imbalance.Off) {
      return "balancer_off";
    }
    return imbalance instanceof Imbalance.Failing ? "balancer_failing" : "bytes_imbalance";
  }

  String summary() {
    if (imbalance instanceof Imbalance.Uneven uneven) {
      ByteGap gap = uneven.gap();
      return "%s holds %s of %s and %s holds %s; the balancer acts on a difference of %s."
          .formatted(
              gap.fullest(),
              Figures.bytes(gap.mostBytes()),
              uneven.namespace(),
              gap.emptiest(),
              Figures.bytes(gap.leastBytes()),
              Figures.bytes(gap.limit()));
    }
    if (imbalance instanceof Imbalance.Unsharded large) {
      return "%s is not sharded, so all its %s are on %s. An average shard holds %s of the other collections."
          .formatted(
              large.namespace(),
              Figures.bytes((double) large.bytes()),
              large.shard(),
              Figures.bytes((double) large.usualBytes()));
    }
    String subject = requireNonNullElse(imbalance.namespace(), "the whole cluster");
    if (imbalance instanceof Imbalance.Off off) {
      return "The balancer is off for "
          + subject
          + (off.hasWork() ? ", and the bytes are uneven." : ", so nothing evens new data out.");
    }
    BalancerLog.Failures failures = ((Imbalance.Failing) imbalance).failures();
    return "The last %s of %s failed, most lately at %s%s"
        .formatted(
            Figures.plural(
                failures.count(), imbalance.namespace() == null ? "balancer round" : "migration"),
            subject,
            Instant.ofEpochSecond(failures.lastAt()),
            failures.message().isEmpty() ? "." : ": " + failures.message());
  }

  /** For an imbalance that no plan of its collection answers. */
  String remedy() {
    return switch (action()) {
      case START_BALANCER -> "Turn the balancer on. " + STARTING_RISK;
      case WAIT_FOR_BALANCER ->
          "Wait for the balancer: ranges were placed in the last hour. Check again later.";
      case INSPECT_BALANCER ->
          "Find out what stops the balancer. These commands show its settings, such as a window"
              + " or a stop, and its latest errors. They change nothing.";
    };
  }

  /** What is to be done about the balancer. */
  enum Action {
    START_BALANCER,
    WAIT_FOR_BALANCER,
    INSPECT_BALANCER
  }

  Action action() {
    return switch (obstacle()) {
      case NONE -> Action.WAIT_FOR_BALANCER;
      case OFF_FOR_THE_CLUSTER, OFF_FOR_THE_COLLECTION, MIGRATIONS_FORBIDDEN ->
          Action.START_BALANCER;
      default -> Action.INSPECT_BALANCER;
    };
  }

  private Obstacle obstacle() {
    if (imbalance instanceof Imbalance.Uneven uneven) {
      return uneven.obstacle();
    }
    return imbalance instanceof Imbalance.Off off ? off.obstacle() : Obstacle.UNKNOWN;
  }

  /** The collection whose balancing is to be turned on; null for the whole cluster's. */
  @Nullable String switchedOff() {
    return obstacle() == Obstacle.OFF_FOR_THE_CLUSTER ? null : imbalance.namespace();
  }

  List<String> commands() {
    String config = "db.getSiblingDB(\"config\").";
    String newest = ".sort({$natural: -1}).limit(5)";
    String namespace = imbalance.namespace();
    return switch (action()) {
      case START_BALANCER -> List.of(switchCommand(true));
      case WAIT_FOR_BALANCER -> List.of();
      case INSPECT_BALANCER ->
          List.of(
              config + "settings.find({_id: \"balancer\"})",
              config + "actionlog.find({\"details.errorOccurred\": true})" + newest,
              config
                  + "changelog.find({"
                  + (namespace == null ? "" : "ns: " + ShellSyntax.quote(namespace) + ", ")
                  + "\"details.note\": \"aborted\"})"
                  + newest);
    };
  }

  String undo() {
    return action() == Action.START_BALANCER
        ? switchCommand(false) + " turns it off again. Ranges that have moved stay where they are."
        : "There is nothing to undo.";
  }

  static String allowMigrations(String namespace, boolean allow) {
    return "db.adminCommand({setAllowMigrations: %s, allowMigrations: %b})"
        .formatted(ShellSyntax.quote(namespace), allow);
  }

  private String switchCommand(boolean on) {
    String namespace = switchedOff();
    if (namespace == null) {
      return on ? "sh.startBalancer()" : "sh.stopBalancer()";
    }
    return obstacle() == Obstacle.MIGRATIONS_FORBIDDEN
        ? allowMigrations(namespace, on)
        : (on ? "sh.enableBalancing(" : "sh.disableBalancing(")
            + ShellSyntax.quote(namespace)
            + ')';
  }
}
