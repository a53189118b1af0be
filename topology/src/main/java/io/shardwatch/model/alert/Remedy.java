package io.shardwatch.model.alert;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What to do.
 *
 * @param commands lines to paste into mongosh; none where no command helps
 * @param keyValues each key value as it stands in the commands
 */
public record Remedy(String advice, List<String> commands, List<String> keyValues) {

  public static Remedy advice(String advice) {
    return new Remedy(advice, List.of(), List.of());
  }

  public String text() {
    return Stream.concat(Stream.of(advice), commands.stream()).collect(Collectors.joining("\n"));
  }
}
