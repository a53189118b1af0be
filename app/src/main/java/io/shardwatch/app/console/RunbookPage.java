package io.shardwatch.app.console;

import io.shardwatch.app.query.View;
import io.shardwatch.app.report.Html;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/**
 * The manual's runbook. It shows nothing of the cluster, so it needs no token.
 *
 * @param html made from the project's own Markdown
 */
public record RunbookPage(Frame frame, String html) {

  static RunbookPage of(View view) {
    List<Extension> extensions = List.of(TablesExtension.create(), HeadingAnchorExtension.create());
    return new RunbookPage(
        Frame.still(view, "Runbook", Frame.Section.RUNBOOK),
        HtmlRenderer.builder()
            .extensions(extensions)
            .attributeProviderFactory(
                context ->
                    (node, tag, attributes) -> {
                      // A wide table scrolls, which the keyboard must be able to do too.
                      if (tag.equals("table")) {
                        attributes.put("tabindex", "0");
                      }
                    })
            .escapeHtml(true)
            .build()
            .render(
                Parser.builder()
                    .extensions(extensions)
                    .build()
                    .parse(Html.resource("/runbook.md"))));
  }
}
