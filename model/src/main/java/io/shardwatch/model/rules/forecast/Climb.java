package io.shardwatch.model.rules.forecast;

/**
 * The last eight buckets of a series, taken in pairs as four stairs. Its steps leave out what is
 * usual for the time of day.
 *
 * @param foot the level of the first stair
 * @param top and of the last
 * @param height the sum of the three steps. NaN where a bucket is not known
 * @param leastStep the smallest, which is near zero for a jump or a spike
 * @param roughness by how much one bucket's change usually differs from the next's
 * @param fading whether the last bucket is below the one before
 */
record Climb(
    Scale scale,
    long end,
    double foot,
    double top,
    double height,
    double leastStep,
    double middleStep,
    double roughness,
    boolean fading) {
  static final int BUCKETS = 8;

  static Climb of(Series series, Scale scale, long end) {
    double[] levels = scale.bucketsUntil(end, BUCKETS, series);
    Climb plain = of(scale, end, levels, levels);
    // The usual is costly to find, and over minutes it only matters where it explains a climb.
    return scale.seconds() < Scale.TEN_MINUTES && !(plain.leastStep > 0)
        ? plain
        : of(scale, end, levels, scale.lessTheUsual(levels, end, series));
  }

  private static Climb of(Scale scale, long end, double[] levels, double[] buckets) {
    double first = stair(buckets, 1) - stair(buckets, 0);
    double second = stair(buckets, 2) - stair(buckets, 1);
    double third = stair(buckets, 3) - stair(buckets, 2);
    double bends = 0;
    for (int i = 2; i < BUCKETS; i++) {
      bends += bendAt(i, buckets);
    }
    return new Climb(
        scale,
        end,
        stair(levels, 0),
        stair(levels, 3),
        first + second + third,
        Math.min(Math.min(first, second), third),
        Math.max(Math.min(first, second), Math.min(Math.max(first, second), third)),
        bends / (BUCKETS - 2),
        buckets[BUCKETS - 1] < buckets[BUCKETS - 2]);
  }

  /** By how much the change into a bucket differs from that into the one before. */
  static double bendAt(int i, double[] buckets) {
    return Math.abs(buckets[i] - 2 * buckets[i - 1] + buckets[i - 2]);
  }

  private static double stair(double[] buckets, int index) {
    return (buckets[2 * index] + buckets[2 * index + 1]) / 2;
  }

  long start() {
    return end - BUCKETS * scale.seconds();
  }

  long stairSeconds() {
    return 2 * scale.seconds();
  }
}
