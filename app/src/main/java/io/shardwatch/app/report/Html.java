package io.shardwatch.app.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Fills the templates, which the build has compiled. They escape whatever they are given. */
public final class Html {

  private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(ContentType.Html);

  private Html() {}

  public static String of(String template, Object model) {
    var html = new StringOutput();
    ENGINE.render(
        template + ".jte",
        model,
        new OwaspHtmlTemplateOutput(html) {
          /** A name from MongoDB could also hide or reorder the text around it. */
          @Override
          public void writeUserContent(@Nullable String text) {
            super.writeUserContent(text == null ? null : printable(text));
          }
        });
    return html.toString();
  }

  /** A length within a drawing. The policy allows no style in a page, but it allows these. */
  public static String percent(double share) {
    return Math.round(share * 1e4) / 100.0 + "%";
  }

  /** For a file that stands alone. */
  public static String style() {
    return resource("/console/base.css");
  }

  public static String resource(String name) {
    try {
      return IOUtils.resourceToString(name, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String printable(String text) {
    return Stream.of(text.split("\n", -1))
        .map(ShellSyntax::printable)
        .collect(Collectors.joining("\n"));
  }
}
