package io.shardwatch.app.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardwatch.model.key.ShellSyntax;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.eclipse.jetty.util.StringUtil;

/** The frame around every page, with its style inline so that a saved page stands alone. */
public final class Page {
  private static final String STYLE = resource("/page.css");

  private Page() {}

  /**
   * @param body HTML
   */
  public static String of(String title, String body) {
    return """
    <!doctype html>
    <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,"><title>%s · shardwatch</title><style>%s</style></head>
    <body><main>%s</main></body></html>
    """
        .formatted(escape(title), STYLE, body);
  }

  public static String runbook() {
    return of("Runbook", Markdown.toHtml(resource("/runbook.md")));
  }

  static String escape(String text) {
    return StringUtil.sanitizeXmlString(ShellSyntax.printable(text));
  }

  private static String resource(String name) {
    try (InputStream text = requireNonNull(Page.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
