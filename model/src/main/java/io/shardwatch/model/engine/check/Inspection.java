package io.shardwatch.model.engine.check;

import io.shardwatch.model.engine.FeedExcerpt;
import io.shardwatch.model.engine.ShortWatch;
import io.shardwatch.model.engine.review.ReviewInput;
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
public record Inspection(
    Catalog catalog,
    Scope scope,
    List<String> namespaces,
    FeedExcerpt excerpt,
    @Nullable BalancerLog balancer) {

  /** What a review of one collection starts from. */
  public ReviewInput reviewInputOf(String namespace, RuleSettings settings) {
    return new ShortWatch(catalog, scope, settings, excerpt).reviewInputOf(namespace);
  }
}
