package io.shardwatch.model.mongo.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecentTextsTest {
  /**
   * Two letters, of which one is the padding, make runs that differ in one byte or only in length.
   */
  @Test
  void everyRunDecodesAsItWouldWithoutTheCache() {
    RecentTexts.Decoder plain = (bytes, from, to) -> new String(bytes, from, to - from, UTF_8);
    var cache = new RecentTexts(plain);
    var random = new SplittableRandom(4);
    for (int round = 0; round < 200_000; round++) {
      var bytes = new byte[1 + random.nextInt(40)];
      for (int i = random.nextInt(4); i > 0; i--) {
        bytes[random.nextInt(bytes.length)] = 'a';
      }
      int from = random.nextInt(bytes.length);
      int to = random.nextInt(from, bytes.length + 1);

      assertThat(cache.get(bytes, from, to)).isEqualTo(plain.decode(bytes, from, to));
    }
  }

  @Test
  void aNameIsDecodedOnceWhereverItLies() {
    var decodings = new AtomicInteger();
    var cache = new RecentTexts((bytes, from, to) -> "decoding " + decodings.incrementAndGet());

    assertThat(
            Stream.of("account, then more", "before account")
                .map(
                    text ->
                        cache.get(
                            text.getBytes(UTF_8), text.indexOf("acc"), text.indexOf("acc") + 7)))
        .containsExactly("decoding 1", "decoding 1");
  }
}
