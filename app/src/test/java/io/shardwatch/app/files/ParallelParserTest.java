package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.app.files.ParallelParser.Piece;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ParallelParserTest {
  private final AtomicInteger read = new AtomicInteger();

  @Test
  void resultsKeepTheirOrderOverManyBatches() throws IOException {
    var parser =
        new ParallelParser<Integer>(
            () -> {
              int number = read.getAndIncrement();
              return number == 50_000 ? null : new Piece<>(100, () -> number);
            });

    for (int expected = 0; expected < 50_000; expected++) {
      assertThat(parser.next()).isEqualTo(expected);
    }
    assertThat(parser.next()).isNull();
  }

  @Test
  void eachFailureComesInItsTurn() throws IOException {
    var parser =
        new ParallelParser<Integer>(
            () -> {
              int number = read.getAndIncrement();
              if (number == 3) {
                throw new EOFException();
              }
              return new Piece<>(1, () -> 6 / (1 - number));
            });

    assertThat(parser.next()).isEqualTo(6);
    assertThatThrownBy(parser::next).isInstanceOf(ArithmeticException.class);
    assertThat(parser.next()).isEqualTo(-6);
    assertThatThrownBy(parser::next).isInstanceOf(EOFException.class);
  }

  @Test
  void aLargePieceIsNotReadPast() throws IOException {
    new ParallelParser<Integer>(
            () -> {
              int number = read.incrementAndGet();
              return new Piece<>(16 << 20, () -> number);
            })
        .next();

    assertThat(read).hasValue(1);
  }
}
