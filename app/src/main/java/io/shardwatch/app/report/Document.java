package io.shardwatch.app.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Collects blocks of text, which Markdown and the templates then write. Empty ones are left out.
 */
public final class Document {

  private final List<Block> blocks = new ArrayList<>();

  public List<Block> blocks() {
    return List.copyOf(blocks);
  }

  Document plus(Document more) {
    blocks.addAll(more.blocks);
    return this;
  }

  public Document heading(int level, String text) {
    return add(new Block.Heading(level, text));
  }

  public Document paragraph(String text) {
    return text.isEmpty() ? this : add(new Block.Paragraph(text));
  }

  Document callout(String text) {
    return add(new Block.Callout(text));
  }

  Document warning(String text) {
    return add(new Block.Warning(text));
  }

  public Document list(List<String> items) {
    return items.isEmpty() ? this : add(new Block.Items(items));
  }

  public Document table(List<String> header, Stream<List<String>> rows) {
    return add(new Block.Table(header, rows.toList()));
  }

  Document code(List<String> lines) {
    return lines.isEmpty() ? this : add(new Block.Code(lines));
  }

  private Document add(Block block) {
    blocks.add(block);
    return this;
  }
}
