package io.shardwatch.app.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses a file's pieces on all cores. Results and failures still come in the file's order. */
final class ParallelParser<T> implements Source<T> {
  /** Characters or bytes that are read ahead. Parsed, they take about ten times the memory. */
  private static final int BATCH_LENGTH = 1 << 19;

  /** Stands for a piece's own memory, so that empty ones fill a batch too. */
  private static final int MIN_LENGTH = 64;

  record Piece<T>(int length, Supplier<T> parse) {}

  private final Source<Piece<T>> pieces;
  private final Queue<Source<T>> outcomes = new ArrayDeque<>();

  ParallelParser(Source<Piece<T>> pieces) {
    this.pieces = pieces;
  }

  @Override
  public @Nullable T next() throws IOException {
    if (outcomes.isEmpty()) {
      List<Piece<T>> batch = new ArrayList<>();
      Source<T> ending = fill(batch);
      batch.parallelStream().map(this::outcomeOf).forEachOrdered(outcomes::add);
      if (ending != null) {
        outcomes.add(ending);
      }
    }
    return outcomes.remove().next();
  }

  /** Returns the end of the file or the failure that cut the batch short, if either did. */
  private @Nullable Source<T> fill(List<Piece<T>> batch) {
    try {
      for (long length = 0; length < BATCH_LENGTH; ) {
        Piece<T> piece = pieces.next();
        if (piece == null) {
          return () -> null;
        }
        batch.add(piece);
        length += Math.max(MIN_LENGTH, piece.length);
      }
      return null;
    } catch (IOException | RuntimeException failure) {
      return () -> {
        throw failure;
      };
    }
  }

  private Source<T> outcomeOf(Piece<T> piece) {
    try {
      T parsed = piece.parse.get();
      return () -> parsed;
    } catch (RuntimeException failure) {
      return () -> {
        throw failure;
      };
    }
  }
}
