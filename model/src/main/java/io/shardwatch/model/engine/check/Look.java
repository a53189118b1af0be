package io.shardwatch.model.engine.check;

import io.shardwatch.model.engine.Heard;
import io.shardwatch.model.engine.ShortWatch;
import io.shardwatch.model.engine.review.Brief;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one look at a cluster has read.
 *
 * @param catalog with the details and samples of the collections that there was time for
 * @param namespaces all that are in scope
 * @param balancer null where the logs were not read
 */
public record Look(
    Catalog catalog,
    Scope scope,
    List<String> namespaces,
    Heard heard,
    @Nullable BalancerLog balancer) {

  /** What a review of one collection starts from. */
  public Brief briefOn(String namespace) {
    return ShortWatch.silent(catalog, scope, RuleSettings.DEFAULT, heard).briefOn(namespace);
  }
}
