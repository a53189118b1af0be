package io.shardwatch.app.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a file's pieces on all cores, while its caller reads on and uses the results. Results and
 * failures still come in the file's order.
 */
final class ParallelParser<T> implements Source<T> {
  /** The common pool has a thread less, and so only one on two cores. */
  private static final ForkJoinPool PARSERS = new ForkJoinPool();

  /** Characters or bytes that are read ahead. Parsed, they take about ten times the memory. */
  private static final int READ_AHEAD = 1 << 20;

  private static final int BATCH_LENGTH = READ_AHEAD / 16;

  /** Stands for a piece's own memory, so that empty ones fill a batch too. */
  private static final int MIN_LENGTH = 64;

  record Piece<T>(int length, Supplier<T> parse) {}

  private record Batch<T>(long length, ForkJoinTask<List<Source<T>>> outcomes) {}

  private final Source<Piece<T>> pieces;
  private final Queue<Batch<T>> parsing = new ArrayDeque<>();
  private final Queue<Source<T>> outcomes = new ArrayDeque<>();

  /** The end of the file, or the failure that stopped the reading. */
  private @Nullable Source<T> ending;

  ParallelParser(Source<Piece<T>> pieces) {
    this.pieces = pieces;
  }

  @Override
  public @Nullable T next() throws IOException {
    while (outcomes.isEmpty()) {
      while (ending == null && parsing.stream().mapToLong(Batch::length).sum() < READ_AHEAD) {
        parsing.add(nextBatch());
      }
      if (ending != null && parsing.isEmpty()) {
        return ending.next();
      }
      outcomes.addAll(parsing.remove().outcomes.join());
    }
    return outcomes.remove().next();
  }

  private Batch<T> nextBatch() {
    List<Piece<T>> batch = new ArrayList<>();
    long length = 0;
    try {
      while (ending == null && length < BATCH_LENGTH) {
        Piece<T> piece = pieces.next();
        if (piece == null) {
          ending = () -> null;
        } else {
          batch.add(piece);
          length += Math.max(MIN_LENGTH, piece.length);
        }
      }
    } catch (IOException | RuntimeException failure) {
      ending =
          () -> {
            throw failure;
          };
    }
    return new Batch<>(length, PARSERS.submit(() -> batch.stream().map(this::outcomeOf).toList()));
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
