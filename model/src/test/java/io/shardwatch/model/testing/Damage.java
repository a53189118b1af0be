package io.shardwatch.model.testing;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Spoils input at random. */
public final class Damage {
  private static final byte[] TELLING = {
    0, 1, 3, 4, 5, 15, 127, -128, -1, '"', '{', '[', '\\', '$'
  };

  private Damage() {}

  /** Cuts it short, repeats a part, or overwrites a few bytes. */
  public static byte[] to(byte[] input, RandomGenerator random) {
    byte[] damaged = input.clone();
    int at = random.nextInt(damaged.length);
    switch (random.nextInt(8)) {
      case 0 -> damaged = Arrays.copyOf(damaged, at);
      case 1 -> {
        int from = random.nextInt(damaged.length);
        System.arraycopy(
            input, from, damaged, at, Math.min(20, damaged.length - Math.max(at, from)));
      }
      default -> {
        for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
          damaged[random.nextInt(damaged.length)] =
              random.nextBoolean()
                  ? TELLING[random.nextInt(TELLING.length)]
                  : (byte) random.nextInt();
        }
      }
    }
    return damaged;
  }
}
