package io.shardwatch.app.settings;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.rules.CollectionOverride;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Which collections to watch, and what is special about some. */
public final class ScopeOptions {
  private static final int MAX_CANDIDATES = 8;
  private static final Pattern KEY_SETTING = Pattern.compile("(?s)(.+?)=keys=(.*)");

  @Option(
      names = "--include",
      paramLabel = "NS",
      split = ",",
      description = "Watch only these: db, db.collection, or either with *.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<NamespaceGlob> include = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "NS",
      split = ",",
      description = "Leave these out. Shard totals are then partial.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<NamespaceGlob> exclude = new ArrayList<>();

  @Option(
      names = "--key",
      paramLabel = "NS=JSON",
      description = "A candidate key to track, as in 'shop.orders={tenantId: 1}'.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> keys = new ArrayList<>();

  @Option(
      names = {"--collection", "--collections"},
      paramLabel = "NS=SETTING=VALUE",
      description = "Overrides or mutes for some collections, as in logs.audit=mute=monotonic_key.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<String> settings = new ArrayList<>();

  public List<CollectionOverride> overrides() {
    return Overrides.parse(
        settings.stream().filter(setting -> !KEY_SETTING.matcher(setting).matches()).toList());
  }

  private Map<String, List<KeyPattern>> candidates() {
    Map<String, List<KeyPattern>> candidates = new TreeMap<>();
    for (String given :
        Stream.concat(
                keys.stream(),
                settings.stream()
                    .map(KEY_SETTING::matcher)
                    .filter(Matcher::matches)
                    .map(setting -> setting.group(1) + '=' + setting.group(2)))
            .toList()) {
      int equals = given.indexOf("={");
      if (equals < 0 || given.lastIndexOf('*', equals) >= 0) {
        throw new BadInputException(
            "a candidate key needs its one collection, as in 'shop.orders={tenantId: 1}', not '"
                + given
                + "'");
      }
      candidates.merge(
          Scope.requireCollection(given.substring(0, equals)),
          List.of(KeyPattern.parse(given.substring(equals + 1))),
          (some, more) -> Stream.concat(some.stream(), more.stream()).distinct().toList());
    }
    if (candidates.values().stream().anyMatch(patterns -> patterns.size() > MAX_CANDIDATES)) {
      throw new BadInputException(
          "a collection may have at most " + MAX_CANDIDATES + " candidate keys");
    }
    return candidates;
  }

  public Scope get() {
    return new Scope(List.copyOf(include), List.copyOf(exclude), candidates());
  }
}
