package io.shardwatch.model.rules;

import org.jspecify.annotations.Nullable;

/** What a rule measures now, whether or not it holds. A key's rates are writes per second. */
public sealed interface Measure {
  record Load(Symptom.Reading reading) implements Measure {}

  /** Of the busiest key value, or of the moving edge. Zero without one. */
  record Share(double share, double rate) implements Measure {}

  /** The key values that inserts land on. */
  record Values(long values, double rate) implements Measure {}

  /**
   * @param bytes of the value that the alert names; null if that is no longer followed
   */
  record Size(@Nullable Double bytes, double bytesPerSecond, int flaggedChunks)
      implements Measure {}

  /** No write of the window shows the collection's key. */
  record Idle(double rate) implements Measure {}

  /** What the alert was about is over, and has left nothing to measure. */
  record Over() implements Measure {}

  /** In the form of the symptom, which need not hold. */
  record Whole(Symptom symptom) implements Measure {}

  static Measure of(Symptom symptom) {
    if (!(symptom instanceof Symptom.OfShard || symptom instanceof Symptom.OfKey)) {
      return new Whole(symptom);
    }
    if (symptom instanceof Symptom.OfShard shard) {
      return new Load(shard.reading());
    }
    if (symptom instanceof Symptom.HotKey hot) {
      return new Share(hot.share(), hot.rate());
    }
    if (symptom instanceof Symptom.MovingEdge moving) {
      return new Share(moving.edge().share(), moving.rate());
    }
    if (symptom instanceof Symptom.FewValues few) {
      return new Values(few.values(), few.rate());
    }
    if (symptom instanceof Symptom.LargeValue large) {
      return new Size(large.bytes(), large.bytesPerSecond(), large.flaggedChunks());
    }
    return symptom instanceof Symptom.GrowingValue growing
        ? new Size(growing.bytes(), growing.bytesPerSecond(), 0)
        : new Size(null, 0, ((Symptom.FlaggedChunks) symptom).count());
  }
}
