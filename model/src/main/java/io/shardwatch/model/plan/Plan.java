package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that should be done to one collection.
 *
 * @param metric the one in which it is to cool shards
 */
public record Plan(
    String namespace,
    Start start,
    Cure cure,
    List<Step> steps,
    Effect effect,
    List<Risk> risks,
    Metric metric) {
  /** For an alert that no steps can be planned for. */
  static Plan without(String namespace, Metric metric, NoRemedy reason) {
    return new Plan(
        namespace, new Start(null, null, ""), reason, List.of(), Effect.NONE, List.of(), metric);
  }

  /** In its {@link #metric}. */
  public Effect.Prediction prediction() {
    return effect.in(metric);
  }

  /** The shard that it takes the most load off, if any. */
  public Optional<String> mostRelieved() {
    return prediction().alone().keySet().stream()
        .min(Comparator.comparingDouble(prediction()::gainOf))
        .filter(shard -> prediction().gainOf(shard) < 0);
  }

  /**
   * The collection as the plan found it.
   *
   * @param uuid null where the config servers do not track it
   * @param key null where it is not sharded
   * @param serverVersion the feature compatibility version, such as {@code 7.0}, or else the
   *     server's, such as {@code 8.0.23}; empty where unknown
   */
  public record Start(@Nullable UUID uuid, @Nullable KeyPattern key, String serverVersion) {
    static Start of(CollectionEvidence collection) {
      CatalogEntry.Layout layout = collection.routing().layout();
      return new Start(
          layout == null ? null : layout.uuid(),
          collection.currentKey(),
          collection.shape().featureVersion());
    }
  }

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
    return cure == Remedy.RESHARD || cure == Remedy.SHARD;
  }

  /** Whether it rewrites the whole collection. */
  public boolean copies() {
    return steps.stream().anyMatch(Step::copies);
  }

  /** Whether the script must stop until a person accepts its one-way step. */
  public boolean needsConfirmation() {
    return newKey().isPresent() && risks.stream().anyMatch(Risk::needsConfirmation);
  }

  /** Where the ranges will be, from where they are. */
  public Placement placementAfter(Placement before) {
    return Step.placementAfter(steps, before);
  }

  Plan with(Effect latest) {
    return new Plan(namespace, start, cure, steps, latest, risks, metric);
  }

  public <S extends Step> List<S> stepsOf(Class<S> kind) {
    return steps.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
