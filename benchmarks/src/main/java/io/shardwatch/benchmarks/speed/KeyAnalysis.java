package io.shardwatch.benchmarks.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.files.DocumentFile;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.RealCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonValue;
import org.bson.Document;

/**
 * A review of stored documents beside MongoDB's own {@code analyzeShardKey}, on the retail data.
 */
final class KeyAnalysis {
  private static final String NAMESPACE = "retail.lines";
  private static final List<String> FIELDS = List.of("country", "customerId");
  private static final int BATCH = 5000;
  private static final int TIMES = 10;
  private static final double MAX_POINTS = 2;

  /** The sample is the same size at any scale, and the wait for the stream varies by seconds. */
  private static final double SAME_COST = 1.2;

  /**
   * @param read the documents and index entries that the shards' storage engines handed out
   * @param topShares for each key, of its most common value
   */
  private record Run(double seconds, double read, List<Double> topShares) {}

  private record Pair(List<Run> reviews, Run analysis) {
    /** For each round, the largest difference in a top share. */
    Rounds points() {
      return Rounds.of(reviews, review -> pointsBetween(review.topShares, analysis.topShares));
    }
  }

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final List<BsonDocument> lines = new ArrayList<>();
  private long stored;

  KeyAnalysis(Bench bench) throws Exception {
    this.bench = bench;
    DocumentFile.read(Cli.ROOT.resolve("testdata/online-retail.jsonl.gz"), lines::add);
    cluster.admin("{shardCollection: '%s', key: {_id: 1}}", NAMESPACE);
    for (int shard = 0; shard < RealCluster.SHARDS.size(); shard++) {
      cluster.admin(
          "{moveRange: '%s', min: {_id: NumberLong('%d')}, max: {_id: NumberLong('%d')}, toShard:"
              + " '%s'}",
          NAMESPACE, idOn(shard, 0), idOn(shard + 1, 0), RealCluster.SHARDS.get(shard));
    }
  }

  List<Figure> measure(int rounds) {
    Pair once = measureAt(1, rounds);
    Pair tenTimes = measureAt(TIMES, rounds);
    return List.of(
        agreement("Review against `analyzeShardKey`: largest difference in a top share", once),
        agreement("The same with ten times the data", tenTimes),
        growth("entries read", once, tenTimes, Run::read),
        growth("seconds", once, tenTimes, Run::seconds));
  }

  private static Figure agreement(String name, Pair pair) {
    return Figure.of(name, pair.points(), "%.1f points").atMost(MAX_POINTS);
  }

  private static double pointsBetween(List<Double> some, List<Double> others) {
    return IntStream.range(0, some.size())
        .mapToDouble(i -> 100 * Math.abs(some.get(i) - others.get(i)))
        .max()
        .orElseThrow();
  }

  private static Figure growth(String what, Pair once, Pair tenTimes, ToDoubleFunction<Run> cost) {
    Rounds before = Rounds.of(once.reviews, cost);
    Rounds after = Rounds.of(tenTimes.reviews, cost);
    return Figure.of("Review, ten times the data: " + what, after.over(before), "%.2f×")
        .with(
            Figure.text(
                "%,.0f against %,.0f; `analyzeShardKey` %,.0f against %,.0f",
                after.median(),
                before.median(),
                cost.applyAsDouble(tenTimes.analysis),
                cost.applyAsDouble(once.analysis)))
        .atMost(SAME_COST);
  }

  /** The review runs first, while there is no index. The time to build the indexes is left out. */
  private Pair measureAt(int times, int rounds) {
    bench.note("Loading the retail data " + times + " times");
    while (stored < (long) times * lines.size()) {
      insertACopy();
    }
    // The first would still hear the end of the loading, and go by those writes.
    review();
    List<Run> reviews = Stream.generate(() -> timed(this::review)).limit(rounds).toList();
    FIELDS.forEach(field -> cluster.collection(NAMESPACE).createIndex(new Document(field, 1)));
    Run analysis = timed(() -> FIELDS.stream().map(this::analyze).toList());
    cluster.collection(NAMESPACE).dropIndexes();
    bench.note(reviews + " against " + analysis);
    return new Pair(reviews, analysis);
  }

  private void insertACopy() {
    MongoCollection<BsonDocument> collection =
        cluster.collection(NAMESPACE).withDocumentClass(BsonDocument.class);
    long first = stored;
    IntStream.rangeClosed(0, (lines.size() - 1) / BATCH)
        .parallel()
        .forEach(
            batch ->
                collection.insertMany(
                    IntStream.range(batch * BATCH, Math.min(lines.size(), (batch + 1) * BATCH))
                        .mapToObj(
                            i ->
                                lines
                                    .get(i)
                                    .clone()
                                    .append(
                                        "_id",
                                        new BsonInt64(
                                            idOn(batch % RealCluster.SHARDS.size(), first + i))))
                        .toList(),
                    new InsertManyOptions().ordered(false)));
    stored += lines.size();
  }

  private static long idOn(int shard, long number) {
    return shard * 1_000_000_000L + number;
  }

  private List<Double> review() {
    List<String> args =
        new ArrayList<>(
            List.of("review", NAMESPACE, "--mongodb-uri", cluster.uri(), "--format=json"));
    FIELDS.forEach(field -> args.add("--key={" + field + ": 1}"));
    JsonNode keys = Cli.run(args.toArray()).json().path("keys");
    // The current key comes first.
    return IntStream.rangeClosed(1, FIELDS.size())
        .mapToObj(i -> keys.path(i).at("/topValues/0/share").asDouble())
        .toList();
  }

  private double analyze(String field) {
    BsonDocument found =
        cluster
            .admin(
                "{analyzeShardKey: '%s', key: {%s: 1}, readWriteDistribution: false}",
                NAMESPACE, field)
            .getDocument("keyCharacteristics");
    return found
            .getArray("mostCommonValues")
            .get(0)
            .asDocument()
            .getNumber("frequency")
            .doubleValue()
        / found.getNumber("numDocsSampled").doubleValue();
  }

  private Run timed(Supplier<List<Double>> analysis) {
    double before = entriesRead();
    double started = Bench.now();
    List<Double> shares = analysis.get();
    double seconds = Bench.now() - started;
    return new Run(seconds, entriesRead() - before, shares);
  }

  /** WiredTiger's own counts, since the server's leave out a random cursor. */
  private double entriesRead() {
    double calls = 0;
    for (BsonDocument shard :
        cluster
            .collection(NAMESPACE)
            .aggregate(
                List.of(BsonDocument.parse("{$collStats: {storageStats: {}}}")),
                BsonDocument.class)) {
      BsonDocument storage = shard.getDocument("storageStats");
      List<BsonValue> tables = new ArrayList<>(storage.getDocument("indexDetails").values());
      tables.add(storage.getDocument("wiredTiger"));
      for (BsonValue table : tables) {
        BsonDocument cursor = table.asDocument().getDocument("cursor");
        calls +=
            Stream.of("next calls", "prev calls", "search calls", "search near calls")
                .mapToDouble(name -> cursor.getNumber(name).doubleValue())
                .sum();
      }
    }
    return calls;
  }
}
