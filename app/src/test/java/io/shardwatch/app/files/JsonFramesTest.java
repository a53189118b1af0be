package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import org.junit.jupiter.api.Test;

class JsonFramesTest {
  @Test
  void commentsBetweenDocumentsArePassedOverAndOtherTextIsNot() throws IOException {
    var frames = new JsonFrames(new StringReader("/* 1 */\n{a: 1}\n\n/* 2 */\n{a: 2}\n/a/"), 100);

    assertThat(frames.next(null)).isEqualTo("{a: 1}");
    assertThat(frames.next(null)).isEqualTo("{a: 2}");
    assertThatThrownBy(() -> frames.next(null)).hasMessageContaining("line 6 has text");
  }
}
