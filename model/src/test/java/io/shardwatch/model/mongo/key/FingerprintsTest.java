package io.shardwatch.model.mongo.key;

import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
  /** Stored sketches hold those of the library's function. Lone surrogates occur here too. */
  @Test
  void textOfAnyLengthKeepsItsStoredFingerprint() {
    var random = new SplittableRandom(1);
    var text = new StringBuilder();
    while (text.length() < 300) {
      assertThat(Fingerprints.of(text.toString()))
          .isEqualTo(Hashing.komihash5_0().hashCharsToLong(text));
      text.append((char) random.nextInt(text.length() < 100 ? 128 : 1 << Character.SIZE));
    }
  }
}
