package io.shardwatch.model.facts.reads;

import java.util.List;

/** The shards that a query reaches. */
public record Reach(Spread spread, List<String> shards) {
  /** How many they are. */
  public enum Spread {
    SINGLE,
    SOME,
    ALL
  }
}
