package io.shardwatch.app.report;

import java.util.List;

/** One part of a {@link Document}. All of its text is plain. */
public sealed interface Block {

  record Heading(int level, String text) implements Block {}

  record Paragraph(String text) implements Block {}

  /** A paragraph that must not be missed. */
  record Callout(String text) implements Block {}

  /** A reason not to go ahead. */
  record Warning(String text) implements Block {}

  record Items(List<String> items) implements Block {}

  record Table(List<String> header, List<List<String>> rows) implements Block {}

  /** Commands for mongosh. */
  record Code(List<String> lines) implements Block {}
}
