package io.shardwatch.model.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.stream.Stream;

/** What a plan does, or why it does nothing. */
public sealed interface Cure permits Remedy, NoRemedy {
  /** No two have the same, of either kind. */
  String name();

  @JsonCreator
  static Cure named(String name) {
    return Stream.<Cure>concat(Stream.of(Remedy.values()), Stream.of(NoRemedy.values()))
        .filter(cure -> cure.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
