package io.shardwatch.app.files;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What a file holds, one item at a time. */
interface Source<T> {
  /** Null at the end. */
  @Nullable T next() throws IOException;
}
