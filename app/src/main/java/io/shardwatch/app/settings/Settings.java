package io.shardwatch.app.settings;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.shardwatch.app.files.TextFiles;
import io.shardwatch.app.files.YamlFile;
import io.shardwatch.app.query.MuteDesk;
import io.shardwatch.model.BadInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * Every setting is a flag. A variable or a line of the settings file stands in for a flag that was
 * not given, in that order, and so is parsed and checked in the same way.
 */
public final class Settings {
  /** The flag with which {@code review} and {@code plan} take the URI from the settings. */
  public static final String LIVE = "--live";

  private static final String VARIABLE_PREFIX = "SHARDWATCH_";
  private static final Pattern SECRET =
      Pattern.compile("--(token|webhook(-header)?|kafka-option|mongodb-uri)=");
  private static final String FILE_SUFFIX = "-file";
  private static final String FILE_SETTING = "config";

  /** The values of one setting, and where they were found. */
  private record Given(List<String> values, String source) {}

  private Settings() {}

  /** The arguments, with a flag added for each setting that is given elsewhere. */
  public static List<String> complete(
      List<String> args, Map<String, String> environment, Supplier<CommandLine> parsers) {
    CommandLine root = parsers.get();
    ParseResult parsed = root.parseArgs(args.toArray(String[]::new)).subcommand();
    if (parsed == null || parsed.isUsageHelpRequested() || parsed.isVersionHelpRequested()) {
      return args;
    }
    Map<String, Given> variables = fromEnvironment(environment);
    Given fileVariable = variables.get(FILE_SETTING);
    Path file =
        parsed.matchedOptionValue(
            "--" + FILE_SETTING, fileVariable == null ? null : Path.of(fileVariable.values.get(0)));
    Map<String, Given> settings = file == null ? new TreeMap<>() : fromFile(file);
    settings = withFilesRead(settings);
    settings.putAll(withFilesRead(variables));

    List<String> completed = new ArrayList<>(args);
    settings.forEach(
        (name, given) -> {
          requireKnown(root, name, given);
          OptionSpec option = parsed.commandSpec().findOption("--" + name);
          if (option != null && !parsed.hasMatchedOption(option) && !isForOthers(name, parsed)) {
            List<String> flags =
                given.values.stream().map(value -> "--" + name + '=' + value).toList();
            requireValid(parsers.get(), args, flags, given);
            completed.addAll(1, flags);
          }
        });
    return completed;
  }

  /**
   * A monitor's URI must not turn a question to that monitor into a read of the cluster, and no
   * setting gives a plan up or changes a mute.
   */
  private static boolean isForOthers(String setting, ParseResult parsed) {
    return setting.equals("abandon")
        || (parsed.commandSpec().name().equals("mute")
            && (setting.equals("end") || MuteDesk.NAMES.contains(setting)))
        || (setting.equals("mongodb-uri")
            && parsed.commandSpec().findOption(LIVE) != null
            && !parsed.hasMatchedOption(LIVE));
  }

  private static Map<String, Given> fromEnvironment(Map<String, String> environment) {
    Map<String, Given> settings = new TreeMap<>();
    environment.forEach(
        (variable, value) -> {
          if (variable.startsWith(VARIABLE_PREFIX)
              && !value.isEmpty()
              && !ServiceLinks.isOne(variable, value)) {
            settings.put(
                variable
                    .substring(VARIABLE_PREFIX.length())
                    .toLowerCase(Locale.ROOT)
                    .replace('_', '-'),
                new Given(value.lines().toList(), "the variable " + variable));
          }
        });
    return settings;
  }

  private static Map<String, Given> fromFile(Path file) {
    YAMLMapper yaml =
        YAMLMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
    JsonNode document = YamlFile.read(file, yaml::readTree);
    if (!document.isObject() && !document.isMissingNode() && !document.isNull()) {
      throw new BadInputException(file + " must hold lines of the form 'setting: value'");
    }
    Map<String, Given> settings = new TreeMap<>();
    document
        .properties()
        .forEach(
            setting ->
                settings.put(
                    setting.getKey(),
                    new Given(
                        flatten(setting.getValue()), "'" + setting.getKey() + "' in " + file)));
    return settings;
  }

  /** Any setting {@code x} can be given as {@code x-file}, a file with one value a line. */
  private static Map<String, Given> withFilesRead(Map<String, Given> settings) {
    Map<String, Given> read = new TreeMap<>();
    settings.forEach(
        (name, given) -> {
          if (!name.endsWith(FILE_SUFFIX)) {
            read.put(name, given);
            return;
          }
          List<String> lines = new ArrayList<>();
          for (String path : given.values) {
            try (BufferedReader text = TextFiles.open(Path.of(path))) {
              text.lines().map(String::strip).filter(line -> !line.isEmpty()).forEach(lines::add);
            } catch (IOException e) {
              throw TextFiles.unreadable(Path.of(path), e);
            }
          }
          if (lines.isEmpty()) {
            throw new BadInputException(given.source + " names an empty file");
          }
          read.put(
              name.substring(0, name.length() - FILE_SUFFIX.length()),
              new Given(lines, given.source));
        });
    return read;
  }

  /** A list repeats the flag, and a map repeats it with {@code key=value}. */
  private static List<String> flatten(JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .flatMap(
              entry ->
                  (entry.getKey().equals("keys")
                          ? keys(entry.getValue())
                          : flatten(entry.getValue()))
                      .stream().map(inner -> entry.getKey() + '=' + inner))
          .toList();
    }
    if (value.isArray()) {
      return value.valueStream().flatMap(item -> flatten(item).stream()).toList();
    }
    return value.isNull() ? List.of() : List.of(value.asText());
  }

  /** One file or environment may serve several commands, so any command's setting is known. */
  private static void requireKnown(CommandLine root, String name, Given given) {
    if (root.getSubcommands().values().stream()
        .allMatch(command -> command.getCommandSpec().findOption("--" + name) == null)) {
      throw new BadInputException(
          given.source
              + " is not a setting; the settings are the flags in 'shardwatch watch --help'");
    }
  }

  /** A shard key is itself a map, which must stay whole and in order. */
  private static List<String> keys(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .map(key -> key.isTextual() ? key.asText() : key.toString())
        .toList();
  }

  private static void requireValid(
      CommandLine parser, List<String> args, List<String> flags, Given given) {
    List<String> trial = new ArrayList<>(args);
    trial.addAll(1, flags);
    try {
      parser.parseArgs(trial.toArray(String[]::new));
    } catch (CommandLine.ParameterException e) {
      throw new BadInputException(
          given.source
              + ": "
              + (SECRET.matcher(flags.get(0)).lookingAt()
                  ? "give one value, or for a map, KEY=VALUE on each line"
                  : e.getMessage()),
          e);
    }
  }
}
