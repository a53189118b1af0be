package io.shardwatch.explain;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Headroom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** An alert's {@code figures}: its limit, and the latest numbers to set beside that. */
final class AlertFigures {
  private static final String RATE = "writesPerSecond";

  private AlertFigures() {}

  static Map<String, Double> of(Finding finding) {
    Symptom symptom = finding.symptom();
    Measure measure = finding.measure();
    Map<String, Double> figures = new HashMap<>(limitOf(symptom));
    figures.putAll(numbersOf(requireNonNullElse(measure, Measure.of(symptom)), symptom));
    if (measure == null && symptom instanceof Symptom.Heating heating) {
      figures.put("trendSeconds", (double) heating.trendSeconds());
    } else if (measure == null && symptom instanceof Symptom.LargeValue large) {
      figures.put("marginBytes", large.margin());
    }
    return figures;
  }

  private static Map<String, Double> numbersOf(Measure measure, Symptom symptom) {
    if (measure instanceof Measure.Load load) {
      Symptom.Reading reading = load.reading();
      Map<String, Double> figures = new HashMap<>(Map.of("limit", reading.limit()));
      putLoad(
          figures, reading.metric(), reading.rate(), requireNonNullElse(reading.usualRate(), 0.0));
      Symptom.Writes writes = reading.writes();
      if (writes != null) {
        putLoad(figures, Metric.WRITES, writes.rate(), writes.usualRate());
      }
      return figures;
    }
    if (measure instanceof Measure.Share share) {
      return Map.of("share", share.share(), RATE, share.rate());
    }
    if (measure instanceof Measure.Values values) {
      return Map.of("distinctValues", (double) values.values(), RATE, values.rate());
    }
    if (measure instanceof Measure.Size size) {
      Map<String, Double> figures = new HashMap<>();
      if (size.bytes() != null) {
        figures.put("bytes", size.bytes());
        figures.put("bytesPerSecond", size.bytesPerSecond());
      }
      if (!(symptom instanceof Symptom.GrowingValue)) {
        figures.put("jumboChunks", (double) size.flaggedChunks());
      }
      return figures;
    }
    if (!(measure instanceof Measure.Idle idle)) {
      return numbersOf(measure instanceof Measure.Whole now ? now.symptom() : symptom);
    }
    double rate = idle.rate();
    return symptom instanceof Symptom.HotKey || symptom instanceof Symptom.MovingEdge
        ? Map.of("share", 0.0, RATE, rate)
        : Map.of(RATE, rate);
  }

  private static Map<String, Double> numbersOf(Symptom symptom) {
    Map<String, Double> figures = new HashMap<>();
    if (symptom instanceof Symptom.Stalled stalled) {
      figures.put("stepsDone", (double) stalled.stepsDone());
      figures.put("steps", (double) stalled.steps());
      figures.put("failures", (double) stalled.failures());
    } else if (symptom instanceof Symptom.Filling filling) {
      Headroom room = filling.headroom();
      figures.put("limit", room.capacity());
      figures.compute("peak", (name, none) -> room.peak());
      figures.compute("growthPerDay", (name, none) -> room.growthPerDay());
      Optional.ofNullable(room.shardsToAdd())
          .ifPresent(count -> figures.put("shardsToAdd", (double) count));
    } else if (symptom instanceof Symptom.BusyRouter busy) {
      figures.put("limit", busy.limit());
      figures.put("connections", (double) busy.router().connections());
      figures.put("connectionLimit", (double) busy.router().connectionLimit());
      figures.compute("operationsPerSecond", (name, none) -> busy.router().operations());
    }
    return figures;
  }

  private static void putLoad(
      Map<String, Double> figures, Metric metric, double rate, double usual) {
    var names = new MetricText(metric);
    figures.put(names.field(), rate);
    figures.put(names.peerField(), usual);
  }

  /** A shard's limit moves with its peers, and so is part of its measure. */
  private static Map<String, Double> limitOf(Symptom symptom) {
    if (symptom instanceof Symptom.HotKey hot) {
      return Map.of("limit", hot.limit());
    }
    if (symptom instanceof Symptom.MovingEdge moving) {
      return Map.of("limit", moving.limit());
    }
    if (symptom instanceof Symptom.FewValues few) {
      return Map.of("limit", few.limit());
    }
    if (symptom instanceof Symptom.LargeValue large) {
      return Map.of("limit", large.limit());
    }
    return symptom instanceof Symptom.GrowingValue growing
        ? Map.of("limit", growing.limit())
        : Map.of();
  }
}
