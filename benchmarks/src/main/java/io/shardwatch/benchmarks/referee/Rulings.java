package io.shardwatch.benchmarks.referee;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts the claims that were checked, and describes those that were false. */
public final class Rulings {
  /** The first false claim of its kind in one history. */
  public record FalseClaim(Claim claim, String description) {}

  private final Map<Claim, Integer> checked = new EnumMap<>(Claim.class);
  private final List<FalseClaim> falseClaims = new ArrayList<>();

  void add(Claim claim, boolean isTrue, Supplier<String> description) {
    checked.merge(claim, 1, Integer::sum);
    if (!isTrue && falseClaims.stream().noneMatch(known -> known.claim == claim)) {
      falseClaims.add(new FalseClaim(claim, description.get()));
    }
  }

  void addAll(Rulings other) {
    other.checked.forEach((claim, count) -> checked.merge(claim, count, Integer::sum));
    falseClaims.addAll(other.falseClaims);
  }

  public int checked(Claim claim) {
    return checked.getOrDefault(claim, 0);
  }

  public List<FalseClaim> falseClaims() {
    return falseClaims;
  }
}
