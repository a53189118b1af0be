package io.shardwatch.app.files;

import io.shardwatch.model.Limits;
import java.io.IOException;
import java.io.Reader;
import java.util.Optional;

/** Splits text at LF, CR or CRLF, and never holds more of a line than the limit. */
final class BoundedLines {
  private final Reader text;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int filled;
  private boolean afterReturn;
  private boolean tooLong;

  BoundedLines(Reader text) {
    this.text = text;
  }

  /** Moves to the next line, if there is one. */
  boolean next() throws IOException {
    line.setLength(0);
    tooLong = false;
    while (fill()) {
      position += afterReturn && buffer[position] == '\n' ? 1 : 0;
      afterReturn = false;
      int start = position;
      while (position < filled && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      tooLong |= line.length() + position - start > Limits.LENGTH;
      if (!tooLong) {
        line.append(buffer, start, position - start);
      }
      if (position < filled) {
        afterReturn = buffer[position++] == '\r';
        return true;
      }
    }
    return !line.isEmpty();
  }

  /** Empty for a line past the limit. */
  Optional<String> line() {
    return tooLong ? Optional.empty() : Optional.of(line.toString());
  }

  private boolean fill() throws IOException {
    if (position == filled) {
      position = 0;
      filled = Math.max(0, text.read(buffer));
    }
    return filled > 0;
  }
}
