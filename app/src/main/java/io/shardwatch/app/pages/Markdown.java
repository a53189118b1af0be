package io.shardwatch.app.pages;

import io.shardwatch.model.key.ShellSyntax;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** A Markdown document, built from plain text. Whatever is passed in is escaped, and stays text. */
public final class Markdown {
  private static final List<Extension> EXTENSIONS =
      List.of(TablesExtension.create(), HeadingAnchorExtension.create());
  private static final Parser PARSER = Parser.builder().extensions(EXTENSIONS).build();
  private static final HtmlRenderer RENDERER =
      HtmlRenderer.builder().extensions(EXTENSIONS).escapeHtml(true).sanitizeUrls(true).build();
  private static final Pattern MARKUP =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|&~#$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|^[-+=]|(?<=^\\d{1,9})[.)](?=\\s)");

  /** A link to a page of this server. */
  record Link(String text, String path) {}

  private final StringBuilder source = new StringBuilder();

  static String toHtml(String markdown) {
    return RENDERER.render(PARSER.parse(markdown));
  }

  public String toHtml() {
    return toHtml(source.toString());
  }

  public Markdown heading(int level, String text) {
    return block("#".repeat(level) + ' ' + inline(text));
  }

  /** Of texts and {@link Link}s. */
  Markdown paragraph(Object... parts) {
    return block(Stream.of(parts).map(Markdown::inline).collect(Collectors.joining()));
  }

  Markdown callout(String text) {
    return block("> **" + inline(text) + "**");
  }

  Markdown list(List<?> items) {
    return items.isEmpty()
        ? this
        : block(items.stream().map(item -> "- " + inline(item)).collect(Collectors.joining("\n")));
  }

  Markdown table(List<String> header, Stream<? extends List<?>> rows) {
    return block(
        Stream.concat(
                Stream.of(row(header), "|---".repeat(header.size()) + '|'), rows.map(Markdown::row))
            .collect(Collectors.joining("\n")));
  }

  /** No line can close the fence, since each is one line and starts with a command. */
  Markdown code(List<String> lines) {
    return lines.isEmpty()
        ? this
        : block(
            lines.stream()
                .map(ShellSyntax::printable)
                .collect(Collectors.joining("\n", "```js\n", "\n```")));
  }

  @Override
  public String toString() {
    return source.toString();
  }

  private Markdown block(String markdown) {
    source.append(source.isEmpty() ? "" : "\n").append(markdown).append('\n');
    return this;
  }

  private static String row(List<?> cells) {
    return cells.stream().map(Markdown::inline).collect(Collectors.joining(" | ", "| ", " |"));
  }

  private static String inline(Object part) {
    return part instanceof Link link
        ? '[' + inline(link.text) + "](" + link.path + ')'
        : MARKUP.matcher(ShellSyntax.printable(part.toString())).replaceAll("\\\\$0");
  }
}
