package io.shardwatch.app.settings;

import io.shardwatch.app.support.Ranges;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.CollectionOverride;
import io.shardwatch.model.rules.JumboLimits;
import io.shardwatch.model.rules.KeyLimits;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses per-collection settings, each written {@code NAMESPACE=SETTING=VALUE}. */
final class Overrides {
  private static final Pattern ENTRY = Pattern.compile("(.+)=([a-z_-]+)=([^=]*)");
  private static final String MUTE = "mute";
  private static final String MUTE_UNTIL = "mute-until";
  private static final String SETTINGS =
      "keys, mute, mute-until, key-share, values-per-shard, min-key-writes, min-key-rate,"
          + " warning-load, jumbo-share and jumbo-horizon";

  private Overrides() {}

  static List<CollectionOverride> parse(List<String> entries) {
    Map<String, Map<String, String>> byCollection = new LinkedHashMap<>();
    for (String entry : entries) {
      Matcher parts = ENTRY.matcher(entry);
      if (!parts.matches()) {
        throw new BadInputException(
            "'"
                + entry
                + "' is not a collection's setting; write it like logs.audit=mute=monotonic_key");
      }
      byCollection
          .computeIfAbsent(parts.group(1), name -> new LinkedHashMap<>())
          .merge(parts.group(2), parts.group(3).strip(), (a, b) -> a + ',' + b);
    }
    return byCollection.entrySet().stream()
        .map(collection -> override(collection.getKey(), collection.getValue()))
        .toList();
  }

  private static CollectionOverride override(String namespace, Map<String, String> settings) {
    try {
      UnaryOperator<KeyLimits> limits = base -> limitsOver(base, new HashMap<>(settings));
      // Reports a mistake now, and not at the collection's first write.
      limitsOver(KeyLimits.DEFAULT, new HashMap<>(settings));
      String until = settings.get(MUTE_UNTIL);
      return new CollectionOverride(
          NamespaceGlob.parse(namespace),
          limits,
          kinds(settings.getOrDefault(MUTE, until == null ? "false" : "all")),
          until == null ? Instant.MAX : Durations.parseTime(MUTE_UNTIL, until));
    } catch (BadInputException e) {
      throw new BadInputException("for " + namespace + ", " + e.getMessage(), e);
    }
  }

  private static KeyLimits limitsOver(KeyLimits base, Map<String, String> unused) {
    Function<String, Optional<Double>> positive =
        name ->
            Optional.ofNullable(unused.remove(name))
                .map(text -> Ranges.above(name, Ranges.number(name, text), 0));
    Function<String, Optional<Double>> share =
        name -> positive.apply(name).map(value -> Ranges.share(name, value));
    var jumbo =
        new JumboLimits(
            share.apply("jumbo-share").orElse(base.jumbo().share()),
            Optional.ofNullable(unused.remove("jumbo-horizon"))
                .map(text -> Durations.parse(text).toSeconds())
                .orElse(base.jumbo().horizonSeconds()));
    var limits =
        new KeyLimits(
            base.windowSeconds(),
            positive.apply("min-key-writes").map(Math::round).orElse(base.minWrites()),
            positive.apply("min-key-rate").orElse(base.minRate()),
            share.apply("key-share").orElse(base.fixedShare()),
            positive.apply("values-per-shard").orElse(base.valuesPerShard()),
            positive.apply("warning-load").orElse(base.warningLoad()),
            jumbo);
    unused.keySet().removeAll(Set.of(MUTE, MUTE_UNTIL));
    if (!unused.isEmpty()) {
      throw new BadInputException(
          "'"
              + unused.keySet().iterator().next()
              + "' is not a collection's setting; those are "
              + SETTINGS);
    }
    return limits;
  }

  private static Set<AlertKind> kinds(String text) {
    return switch (text) {
      case "all", "true" -> Set.of(AlertKind.values());
      case "false" -> Set.of();
      default ->
          Stream.of(text.split("\\s*,\\s*", -1)).map(AlertKind::parse).collect(Collectors.toSet());
    };
  }
}
