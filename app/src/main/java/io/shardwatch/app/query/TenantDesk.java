package io.shardwatch.app.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.shardwatch.model.facts.evidence.TenantSize;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.rules.forecast.FollowedSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The followed tenants, and what they store. */
public final class TenantDesk {
  private final View view;

  /** Working them out decodes every sample, and the page asks every few seconds. */
  private final Cache<Set<Source>, Map<Source, TenantSize>> sizes =
      Caffeine.newBuilder().maximumSize(1).expireAfterWrite(Duration.ofMinutes(1)).build();

  public TenantDesk(View view) {
    this.view = view;
  }

  /** Busiest first. */
  public List<FollowedSource> tenants() {
    return view.ask(judge -> judge.view().tenants());
  }

  /** Without those of which nothing is known. */
  public Map<Source, TenantSize> sizesOf(List<FollowedSource> tenants) {
    return sizes.get(
        tenants.stream().map(tenant -> tenant.load().source()).collect(Collectors.toSet()),
        all ->
            view.ask(judge -> TenantSize.of(all, judge.catalog(), judge.rules().joinedFields())));
  }
}
