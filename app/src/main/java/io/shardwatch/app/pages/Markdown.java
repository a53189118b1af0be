package io.shardwatch.app.pages;

import io.shardwatch.model.key.ShellSyntax;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** Turns Markdown into HTML, in which any raw HTML is shown as text. */
public final class Markdown {
  private static final List<Extension> EXTENSIONS =
      List.of(TablesExtension.create(), HeadingAnchorExtension.create());
  private static final Parser PARSER = Parser.builder().extensions(EXTENSIONS).build();
  private static final HtmlRenderer RENDERER =
      HtmlRenderer.builder().extensions(EXTENSIONS).escapeHtml(true).sanitizeUrls(true).build();
  private static final Pattern PUNCTUATION =
      Pattern.compile("[\\\\`*\\[\\]<>|&~#!$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");

  private Markdown() {}

  public static String toHtml(String markdown) {
    return RENDERER.render(PARSER.parse(markdown));
  }

  /** Users' text, on one line and with no meaning left in its punctuation. */
  public static String text(String plain) {
    return PUNCTUATION.matcher(ShellSyntax.printable(plain)).replaceAll("\\\\$0");
  }

  /** An indented block, which no content can close. */
  public static String codeBlock(List<String> lines) {
    return lines.stream()
        .map(line -> "    " + ShellSyntax.printable(line) + '\n')
        .collect(Collectors.joining());
  }
}
