package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that should be done to one collection.
 *
 * @param effect on the writes, whatever the plan is for
 * @param relief null for a plan that is made for writes
 */
public record Plan(
    String namespace,
    Start start,
    Cure cure,
    List<Step> steps,
    Effect effect,
    List<Risk> risks,
    @Nullable Relief relief) {
  /** For writes. */
  public Plan(
      String namespace, Start start, Cure cure, List<Step> steps, Effect effect, List<Risk> risks) {
    this(namespace, start, cure, steps, effect, risks, null);
  }

  /** Each shard's load from all collections, in the metric that the plan is made for. */
  public record Relief(Metric metric, Map<String, Double> before, Map<String, Double> predicted) {}

  public Metric metric() {
    return relief == null ? Metric.WRITES : relief.metric;
  }

  /** By shard, in its {@link #metric}. */
  public Map<String, Double> before() {
    return relief == null ? effect.before() : relief.before;
  }

  /** By shard, in its {@link #metric}. */
  public Map<String, Double> predicted() {
    return relief == null ? effect.predicted() : relief.predicted;
  }

  /**
   * The collection as the plan found it.
   *
   * @param uuid null where the config servers do not track it
   * @param key null where it is not sharded
   * @param serverVersion the feature compatibility version, such as {@code 7.0}, or else the
   *     server's, such as {@code 8.0.23}; empty where unknown
   */
  public record Start(@Nullable UUID uuid, @Nullable KeyPattern key, String serverVersion) {}

  /** The same for as long as the steps are. It reveals no key value. */
  public String id() {
    return "%016x".formatted(Fingerprints.of(namespace + start + cure + steps));
  }

  public Optional<KeyPattern> newKey() {
    return stepsOf(Step.SetKey.class).stream().map(Step.SetKey::key).findFirst();
  }

  /** The shard key afterwards; null for a collection that stays unsharded. */
  public @Nullable KeyPattern key() {
    return newKey().orElse(start.key);
  }

  /**
   * Whether it spreads the collection evenly under a new key, whatever the other collections do.
   */
  public boolean isFirm() {
    return cure == Cure.RESHARD || cure == Cure.SHARD;
  }

  /** Whether the script must stop until a person accepts its one-way step. */
  public boolean needsConfirmation() {
    return newKey().isPresent() && risks.stream().anyMatch(Risk::needsConfirmation);
  }

  /** Where the ranges will be, from where they are. */
  public Placement placementAfter(Placement before) {
    return Step.placementAfter(steps, before);
  }

  /** The same steps, with new figures only if the load has changed by more than noise. */
  public Plan predicting(Backdrop backdrop, Rates writes) {
    Effect latest = Effect.of(backdrop, writes, effect.byteShares(), effect.bytesMoved());
    return effect.isNear(latest)
        ? this
        : new Plan(namespace, start, cure, steps, latest, risks, relief);
  }

  public <S extends Step> List<S> stepsOf(Class<S> kind) {
    return steps.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
