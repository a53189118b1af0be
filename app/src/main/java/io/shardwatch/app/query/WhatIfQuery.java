package io.shardwatch.app.query;

import static java.util.Objects.requireNonNull;

import io.shardwatch.app.support.Ranges;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.plan.WhatIf;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;

/** A what-if as it is typed, in an address or on the command line. */
public record WhatIfQuery(Map<String, String> parameters) {
  public static final List<String> NAMES =
      List.of("add-shards", "remove-shards", "tenant", "grows", "writes", "bytes", "own-shards");

  private static final double MAX_FIGURE = 1e18;

  public WhatIfQuery {
    Map<String, String> given = new TreeMap<>(parameters);
    given.keySet().retainAll(NAMES);
    given.values().removeIf(String::isBlank);
    parameters = given;
  }

  /** Empty if nothing is asked. */
  public Optional<WhatIf> question() {
    return parameters.isEmpty()
        ? Optional.empty()
        : Optional.of(
            switch (String.join(" ", parameters.keySet())) {
              case "add-shards" -> new WhatIf.Shards(count("add-shards"));
              case "remove-shards" -> new WhatIf.Shards(-count("remove-shards"));
              case "grows tenant" -> new WhatIf.Grows(tenant(), figure("grows", Ranges::number));
              case "bytes tenant writes" ->
                  new WhatIf.Arrives(
                      tenant(), figure("writes", Ranges::number), figure("bytes", Ranges::bytes));
              case "own-shards tenant" -> new WhatIf.Isolated(tenant(), count("own-shards"));
              default ->
                  throw new BadInputException(
                      "ask one what-if: add-shards, remove-shards, or a tenant with grows, with"
                          + " own-shards, or with both writes and bytes");
            });
  }

  private int count(String name) {
    double count = figure(name, Ranges::number);
    if (count > WhatIf.MAX_SHARDS || count != Math.rint(count)) {
      throw new BadInputException(name + " must be a whole number from 1 to " + WhatIf.MAX_SHARDS);
    }
    return (int) count;
  }

  private double figure(String name, ToDoubleBiFunction<String, String> parser) {
    double figure =
        Ranges.above(name, parser.applyAsDouble(name, requireNonNull(parameters.get(name))), 0);
    if (figure > MAX_FIGURE) {
      throw new BadInputException(name + " is too large");
    }
    return figure;
  }

  private Source tenant() {
    return Source.parse(requireNonNull(parameters.get("tenant")));
  }
}
