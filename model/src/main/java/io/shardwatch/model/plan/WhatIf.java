package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Source;

/** A change that has not happened. */
public sealed interface WhatIf {

  /** Of shards that are added or removed at once. */
  int MAX_SHARDS = 1000;

  /**
   * @param change below zero to remove those with the least data
   */
  record Shards(int change) implements WhatIf {}

  /** A question about one tenant. */
  sealed interface OfTenant extends WhatIf {
    Source tenant();
  }

  /** Its writes and its data both grow by that factor. */
  record Grows(Source tenant, double factor) implements OfTenant {}

  /**
   * @param writes per second
   */
  record Arrives(Source tenant, double writes, double bytes) implements OfTenant {}

  /** It gets that many of the shards to itself. */
  record Isolated(Source tenant, int shards) implements OfTenant {}
}
