package io.shardwatch.simulation;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** What one collection of a scenario would receive over the scenario's whole time. */
public final class Foresight {
  private static final int STEPS = 1000;

  /** Any fixed time will do, and keeps the result the same at each run. */
  private static final long START_MILLIS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

  private final Scenario scenario;
  private final Scenario.Collection collection;
  private final List<Scenario.Flow> inserts;
  private final SplittableRandom random = new SplittableRandom(1);

  public Foresight(Scenario scenario, Scenario.Collection collection) {
    this.scenario = scenario;
    this.collection = collection;
    inserts =
        collection.writes().stream().filter(flow -> flow.operation() == Operation.INSERT).toList();
    if (scenario.duration().isZero() || inserts.stream().mapToDouble(this::countOf).sum() <= 0) {
      throw new BadInputException(
          "the scenario inserts nothing into "
              + collection.name()
              + "; give it a duration, and writes with a rate");
    }
  }

  /** Draws that many of the inserts, in time order, each with its size. */
  public void draw(int count, ObjIntConsumer<BsonDocument> each) {
    List<KeySource> sources =
        inserts.stream().map(flow -> new KeySource(flow, random.split())).toList();
    double scale = count / inserts.stream().mapToDouble(this::countOf).sum();
    double stepMillis = (double) scenario.duration().toMillis() / STEPS;
    double due = 0.5;
    for (int step = 0; step < STEPS; step++) {
      double[] upTo = new double[inserts.size()];
      for (int i = 0; i < upTo.length; i++) {
        upTo[i] = (i == 0 ? 0 : upTo[i - 1]) + countOf(inserts.get(i), step);
      }
      double all = upTo[upTo.length - 1];
      due += scale * all;
      int drawn = (int) due;
      due -= drawn;
      for (int n = 0; n < drawn; n++) {
        double pick = random.nextDouble(all);
        int flow = (int) Arrays.stream(upTo).filter(end -> end <= pick).count();
        long millis = START_MILLIS + (long) ((step + (double) n / drawn) * stepMillis);
        each.accept(sources.get(flow).next(millis), inserts.get(flow).bytes());
      }
    }
  }

  /** At the end, with nothing taken off for deletes. */
  public long bytes() {
    return 1_000_000L * collection.storedMegabytes()
        + Math.round(inserts.stream().mapToDouble(flow -> countOf(flow) * flow.bytes()).sum());
  }

  /** Each read, update and delete filters on its fields. */
  public List<Query> queries() {
    return Stream.concat(
            collection.reads().stream().map(flow -> queryOf(flow, null)),
            collection.writes().stream()
                .filter(flow -> flow.operation() != Operation.INSERT)
                .map(flow -> queryOf(flow, WriteKind.ONE)))
        .toList();
  }

  private Query queryOf(Scenario.Flow flow, @Nullable WriteKind kind) {
    BsonDocument filter = new KeySource(flow, random.split()).next(START_MILLIS);
    filter.keySet().retainAll(flow.fields().keySet());
    return Query.of(filter, null, kind != null, kind, Math.rint(countOf(flow)));
  }

  private double countOf(Scenario.Flow flow) {
    return IntStream.range(0, STEPS).mapToDouble(step -> countOf(flow, step)).sum();
  }

  private double countOf(Scenario.Flow flow, int step) {
    double seconds = (double) scenario.duration().toSeconds() / STEPS;
    return Math.max(
        0,
        seconds
            * flow.rate().at((long) ((step + 0.5) * seconds))
            * (flow.perShard() ? scenario.shards() : 1));
  }
}
