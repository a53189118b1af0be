package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.simulation.Scenario;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the manual to the code: its links, commands, settings, metrics and JSON. */
class ManualTest {
  private static final List<Extension> EXTENSIONS =
      List.of(TablesExtension.create(), HeadingAnchorExtension.create());
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^ *(?:\\./)?shardwatch ([a-z](?:'[^']*'|[^|>#\\n])*)");

  @Test
  void everyLinkLeadsToAFileAndAHeading() {
    List<String> broken = new ArrayList<>();
    for (Path page : Stream.concat(pages(), Stream.of(Cli.ROOT.resolve("CHANGELOG.md"))).toList()) {
      for (String link : found("(?:href|src)=\"(?!https?:)([^\"]+)\"", html(page))) {
        String[] parts = link.split("#");
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target)
            || (parts.length > 1 && !html(target).contains(" id=\"" + parts[1] + '"'))) {
          broken.add(page.getFileName() + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyCommandParsesAndItsFilesFromTheRepositoryExist() {
    List<String> commands =
        pages()
            .flatMap(page -> COMMAND.matcher(code(page)).results())
            .map(command -> command.group(1).replace("$name", "catalog").replaceAll(" N\\b", " 2"))
            .toList();

    assertThat(commands)
        .hasSizeGreaterThan(30)
        .allSatisfy(
            command ->
                Main.commandLine()
                    .parseArgs(
                        found("('[^']*'|\\S+)", command).stream()
                            .map(word -> word.replace("'", "").replace("URL", "http://host"))
                            .toArray(String[]::new)));
    assertThat(found("[ `]((?:testdata|docs|compose|deploy|benchmarks)/[\\w./@-]*\\w)", manual()))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(Cli.ROOT.resolve(file)).exists());
  }

  @Test
  void everyFlagIsInTheManual() {
    String manual = manual();
    assertThat(options().map(option -> option.longestName().substring(2)).distinct())
        .filteredOn(name -> !Pattern.compile("(--|`)" + name + "(?![\\w-])").matcher(manual).find())
        .containsExactly("version");
  }

  @Test
  void everyListedSettingExistsWithItsDefault() {
    List<MatchResult> rows =
        Pattern.compile("(?m)^\\| (`[^|]*) \\|([^|]*)\\|[^|]*\\|$")
            .matcher(read(Cli.ROOT.resolve("docs/configuration.md")))
            .results()
            .toList();

    assertThat(rows)
        .hasSizeGreaterThan(25)
        .allSatisfy(
            row ->
                assertThat(
                        found("`([^`]+)`", row.group(1)).stream()
                            .map(
                                name ->
                                    options()
                                        .filter(option -> option.longestName().equals("--" + name))
                                        .findFirst()
                                        .orElseThrow()
                                        .defaultValue())
                            .filter(Objects::nonNull))
                    .as(row.group(1))
                    .containsExactlyElementsOf(found("`([^`]+)`", row.group(2))));
  }

  @Test
  void theListedMetricsAreThoseOfTheCode() throws IOException {
    List<String> listed =
        found("(?m)^\\| (`[a-z][^|]*) \\|", read(Cli.ROOT.resolve("docs/metrics.md"))).stream()
            .flatMap(cell -> found("`(\\w+)`", cell).stream())
            .toList();

    try (Stream<Path> sources = Files.walk(Cli.ROOT.resolve("app/src/main/java"))) {
      assertThat(
              sources
                  .filter(Files::isRegularFile)
                  .flatMap(source -> metricsIn(read(source)))
                  .distinct())
          .containsExactlyInAnyOrderElementsOf(listed);
    }
  }

  @Test
  void everyFieldOfAnIncidentsAnswersIsInTheManual() throws Exception {
    Scenario scenario =
        Scenario.parse(
            """
            shards: 3
            duration: 4m
            collections:
              - {name: shop.orders, key: '{k: 1}', writes: [{rate: 60, fields: {k: one-of 7}}]}
            """);
    Set<String> fields = new TreeSet<>();
    try (var monitor = StagedMonitor.after(scenario, null)) {
      for (String path :
          List.of(
              "alerts",
              "incidents",
              "status",
              "tenants",
              "capacity",
              "series?metric=writes",
              "review?ns=shop.orders&format=json")) {
        fields.addAll(found("\"([a-z][A-Za-z]+)\" ?:", Http.get(monitor.url() + "/api/" + path)));
      }
    }

    assertThat(fields).contains("remedy", "timeline", "verdict");
    assertThat(found("`(\\w+)`", read(Cli.ROOT.resolve("docs/api.md")))).containsAll(fields);
  }

  @Test
  void theManualStaysShort() {
    assertThat(manual().split("\\s+").length).isLessThanOrEqualTo(22_000);
    assertThat(found("(?m)^(- )", read(Cli.ROOT.resolve("docs/glossary.md"))))
        .hasSizeBetween(1, 25);
  }

  /** A polled metric's name is put together, for shards and for collections. */
  private static Stream<String> metricsIn(String source) {
    return Stream.concat(
        found("\"shardwatch_(\\w+)\"", source).stream(),
        found("prefix \\+ \"(_\\w+_rate)\"", source).stream()
            .flatMap(end -> Stream.of("shard" + end, "collection" + end)));
  }

  private static Stream<OptionSpec> options() {
    return Stream.concat(
            Stream.of(Main.commandLine().getSubcommands().get("watch")),
            Main.commandLine().getSubcommands().values().stream())
        .flatMap(command -> command.getCommandSpec().options().stream())
        .filter(option -> !option.hidden());
  }

  private static Stream<Path> pages() {
    return Stream.concat(
        Stream.of(Cli.ROOT.resolve("README.md")),
        Stream.of(
                Cli.ROOT.resolve("docs").toFile().listFiles((folder, name) -> name.endsWith(".md")))
            .map(File::toPath));
  }

  private static String manual() {
    return pages().map(ManualTest::read).collect(Collectors.joining("\n"));
  }

  /** Each block or span of code, on lines of its own. */
  private static String code(Path page) {
    return String.join("\n", found("(?s)<code[^>]*>(.*?)</code>", html(page)))
        .replace("&quot;", "\"")
        .replace("&gt;", ">");
  }

  private static String html(Path page) {
    return HtmlRenderer.builder()
        .extensions(EXTENSIONS)
        .build()
        .render(Parser.builder().extensions(EXTENSIONS).build().parse(read(page)));
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
