package io.shardwatch.app.report;

import io.shardwatch.model.mongo.key.ShellSyntax;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a document as Markdown. Its text is escaped, and stays text. */
final class Markdown {

  private static final Pattern MARKUP =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|&~#$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|^[-+=]|(?<=^\\d{1,9})[.)](?=\\s)");

  private Markdown() {}

  static String of(Document... parts) {
    return Stream.of(parts)
        .flatMap(part -> part.blocks().stream())
        .map(Markdown::of)
        .collect(Collectors.joining("\n\n", "", "\n"));
  }

  private static String of(Block block) {
    if (block instanceof Block.Heading heading) {
      return "#".repeat(heading.level()) + ' ' + inline(heading.text());
    }
    if (block instanceof Block.Callout callout) {
      return "> **" + inline(callout.text()) + "**";
    }
    if (block instanceof Block.Warning warning) {
      return "> ⚠ **" + inline(warning.text()) + "**";
    }
    if (block instanceof Block.Items list) {
      return lines(list.items().stream().map(item -> "- " + inline(item)));
    }
    if (block instanceof Block.Table table) {
      return lines(
          Stream.concat(
              Stream.of(row(table.header()), "|---".repeat(table.header().size()) + '|'),
              table.rows().stream().map(Markdown::row)));
    }
    if (block instanceof Block.Code code) {
      // No line can close the fence, since each is one line and starts with a command.
      return "```js\n" + lines(code.lines().stream().map(ShellSyntax::printable)) + "\n```";
    }
    return inline(((Block.Paragraph) block).text());
  }

  private static String lines(Stream<String> lines) {
    return lines.collect(Collectors.joining("\n"));
  }

  private static String row(List<String> cells) {
    return cells.stream().map(Markdown::inline).collect(Collectors.joining(" | ", "| ", " |"));
  }

  private static String inline(String text) {
    return MARKUP.matcher(ShellSyntax.printable(text)).replaceAll("\\\\$0");
  }
}
