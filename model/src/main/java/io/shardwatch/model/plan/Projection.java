package io.shardwatch.model.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link WhatIf}, each time once the balancer has settled.
 *
 * @param asOf the end of the window that the writes were measured in, in epoch seconds
 * @param named the shards that are added or removed, that a new tenant lands on, or that a tenant
 *     gets to itself
 * @param then without a plan, unless the question is itself a plan
 * @param planned with the plans; null without any, or where their effect is not known
 * @param caveats the collections that each applies to
 */
public record Projection(
    WhatIf question,
    long asOf,
    List<String> named,
    Spread now,
    Spread then,
    @Nullable Spread planned,
    List<Plan> plans,
    Map<Caveat, List<String>> caveats) {

  /**
   * By shard.
   *
   * @param hot those that would be over their hot line
   */
  public record Spread(Map<String, Double> writes, Map<String, Double> bytes, Set<String> hot) {}

  /** Why a collection does not follow the change as it might be expected to. */
  public enum Caveat {
    /** Its sizes or its sample are not known, so it is left where it is. */
    NOT_KNOWN,
    /** Its data is followed, and its writes, too few to place, are taken to go with that. */
    FEW_WRITES,
    BALANCER_OFF,
    /** The balancer cannot take all of it off a shard that is removed. */
    NOT_DRAINED,
    /** Its zones keep data off new shards, or are in the way of a tenant's own. */
    ZONED,
    /** A tenant's value grows too large to move. */
    TOO_LARGE,
    /**
     * Nothing says how a new tenant's writes fall on the key's second field, so all go to its end.
     */
    UNKNOWN_BOUNDS,
    /** Its key does not start with the tenant's field, so it stays on the tenant's shards too. */
    OTHER_KEY
  }
}
