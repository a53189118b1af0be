package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits text into JSON documents, which follow one another or are in arrays. */
final class JsonFrames {
  private static final int END = -1;

  private static final Pattern CHUNKS_START =
      Pattern.compile("[{,]\\s*[\"']?chunks[\"']?\\s*:\\s*\\[$");

  /** By ASCII code, the characters that matter inside a document. */
  private static final boolean[] MARKS = new boolean[128];

  static {
    "{}[\"'/\\\n".chars().forEach(c -> MARKS[c] = true);
  }

  private final Reader text;
  private final int maxLength;
  private final char[] buffer = new char[1 << 16];
  private int position;
  private int filled;

  /** The document that is being read. It still lacks the buffer from {@link #copied} on. */
  private @Nullable StringBuilder copy;

  private int copied;
  private int openArrays;
  private int length;
  private long line = 1;
  private long firstLine = 1;

  JsonFrames(Reader text, int maxLength) {
    this.text = text;
    this.maxLength = maxLength;
  }

  /**
   * Null at the end. Only braces and quotes are looked at, so the text may not be valid.
   *
   * @param chunks if given, takes each element of the array {@code chunks}, which is left empty
   */
  @Nullable String next(@Nullable Consumer<String> chunks) throws IOException {
    for (int c = read(); c != END; c = read()) {
      firstLine = line;
      if (c == '{') {
        length = 1;
        return document(chunks);
      } else if (c == '[') {
        openArrays++;
      } else if (c == ']' && openArrays > 0) {
        openArrays--;
      } else if (c != '/' || !skipComment()) {
        requireSeparator(c);
      }
    }
    if (openArrays > 0) {
      throw new BadInputException("the file ends before its array does");
    }
    return null;
  }

  /** The line on which the latest document starts. */
  long firstLine() {
    return firstLine;
  }

  /** Of the latest document with its chunks, in characters. */
  int length() {
    return length;
  }

  private String document(@Nullable Consumer<String> chunks) throws IOException {
    var document = new StringBuilder("{");
    copyTo(document);
    for (int depth = 1, c; depth > 0 && (c = readMark()) != END; ) {
      if (c == '{') {
        depth++;
      } else if (c == '}') {
        depth--;
      } else if (c == '[' && depth == 1 && chunks != null && opensChunks(document)) {
        copyTo(null);
        handOverElements(chunks);
        copyTo(document.append(']'));
      } else if ((c == '"' || c == '\'' || c == '/') && !readUntil(c)) {
        break;
      }
    }
    copyTo(null);
    return document.toString();
  }

  private boolean opensChunks(StringBuilder document) {
    copyTo(document);
    return CHUNKS_START.matcher(document.substring(Math.max(0, document.length() - 100))).find();
  }

  private void handOverElements(Consumer<String> each) throws IOException {
    for (int c = read(); c != ']' && c != END; c = read()) {
      if (c == '{') {
        each.accept(document(null));
      } else {
        requireSeparator(c);
      }
    }
  }

  /** Robo 3T numbers its documents in comments. */
  private boolean skipComment() throws IOException {
    return read() == '*' && readUntil('/');
  }

  private void requireSeparator(int c) {
    if (c != ',' && !Character.isWhitespace(c)) {
      throw new BadInputException("line " + line + " has text that is no JSON document");
    }
  }

  /** Reads the rest of a string or a regular expression. False if its line ends first. */
  private boolean readUntil(int quote) throws IOException {
    for (int c = readMark(); c != quote; c = readMark()) {
      if (c == END || c == '\n') {
        return false;
      }
      if (c == '\\') {
        read();
      }
    }
    return true;
  }

  /** Completes the present copy, and sends what is read from now on to another, or nowhere. */
  private void copyTo(@Nullable StringBuilder next) {
    if (copy != null) {
      length += position - copied;
      if (length > maxLength) {
        throw new BadInputException(Limits.longerThan(maxLength));
      }
      copy.append(buffer, copied, position - copied);
    }
    copy = next;
    copied = position;
  }

  /** Skips ahead to the next of {@link #MARKS}, or to the first character of the next buffer. */
  private int readMark() throws IOException {
    int at = position;
    while (at < filled && (buffer[at] >= MARKS.length || !MARKS[buffer[at]])) {
      at++;
    }
    position = at;
    return read();
  }

  private int read() throws IOException {
    if (position == filled) {
      copyTo(copy);
      copied = 0;
      position = 0;
      filled = Math.max(0, text.read(buffer));
      if (filled == 0) {
        return END;
      }
    }
    char c = buffer[position++];
    line += c == '\n' ? 1 : 0;
    return c;
  }
}
