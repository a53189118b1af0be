package io.shardwatch.benchmarks.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/** The time that {@code review --documents} takes to search 30 fields. */
final class KeySearchTime {
  private static final int FIELDS = 30;
  private static final String ONE_KEY = "--key={f3: 1}";

  private final Bench bench;
  private final Path queries;

  KeySearchTime(Bench bench) throws IOException {
    this.bench = bench;
    queries =
        Files.write(
            bench.directory().resolve("queries.jsonl"),
            List.of(
                "{filter: {f0: 1, f3: 't1'}, count: 50}",
                    "{filter: {f3: 't1', f2: {$gt: ISODate('2027-01-01T00:00:00Z')}}, count: 30}",
                "{filter: {f4: 1, f7: 't1'}, count: 15}",
                    "{filter: {f3: 't1', f5: 'a'}, write: true, count: 5}"));
  }

  /**
   * @param withoutSearch the launcher of a release that tries only the key that it is given
   */
  List<Figure> measure(int rounds, @Nullable Path withoutSearch) throws Exception {
    Path ours = Bench.OURS;
    Path sample = export(10_000);
    Figure quick =
        Figure.of(
                "`review` of 10,000 documents with 30 fields, from its start",
                Rounds.run(bench, rounds, List.of(() -> seconds(ours, sample, "--format=markdown")))
                    .get(0),
                "%.1f s")
            .atMost(5);
    Path million = export(1_000_000);
    List<Callable<Double>> trials =
        new ArrayList<>(
            List.of(() -> seconds(ours, million, "--format=markdown"), () -> parse(million)));
    if (withoutSearch != null) {
      trials.add(() -> seconds(withoutSearch, million, ONE_KEY));
    }
    List<Rounds> sides = Rounds.run(bench, rounds, trials);
    List<Figure> figures = new ArrayList<>(List.of(quick));
    figures.add(
        Figure.ratio(
                "A million such documents, against parsing them with Jackson",
                sides.get(0),
                sides.get(1),
                " s")
            .atMost(1.5));
    if (withoutSearch != null) {
      figures.add(
          Figure.ratio(
                  "The same, against one key without a search", sides.get(0), sides.get(2), " s")
              .atMost(2));
    }
    return figures;
  }

  /** Into a tree for each document, in this process. */
  private static double parse(Path documents) throws IOException {
    double began = Bench.now();
    try (MappingIterator<JsonNode> trees =
        new ObjectMapper().readerFor(JsonNode.class).readValues(documents.toFile())) {
      trees.forEachRemaining(tree -> {});
    }
    return Bench.now() - began;
  }

  private double seconds(Path launcher, Path documents, String option) throws Exception {
    double began = Bench.now();
    Process review =
        new ProcessBuilder(
                launcher.toString(),
                "review",
                "--documents=" + documents,
                "--queries=" + queries,
                "--shards=8",
                option)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (review.waitFor() != 0) {
      throw new IllegalStateException(launcher + " failed to review " + documents);
    }
    return Bench.now() - began;
  }

  /** Numbers, tokens, dates and skewed names, in turn. */
  private Path export(int documents) throws IOException {
    Path file = bench.directory().resolve(documents + ".jsonl");
    var random = new SplittableRandom(1);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < documents; i++) {
        long second = Bench.START + i;
        var document =
            new BsonDocument(
                "_id", new BsonObjectId(new ObjectId("%08x%016x".formatted(second, i))));
        for (int field = 0; field < FIELDS; field++) {
          document.put(
              "f" + field,
              switch (field % 4) {
                case 0 -> new BsonInt32(random.nextInt(3 << field));
                case 1 -> new BsonString(Long.toHexString(random.nextLong()));
                case 2 -> new BsonDateTime(1000 * second + field);
                default -> new BsonString("t" + (int) Math.pow(10 * field, random.nextDouble()));
              });
        }
        out.append(document.toJson()).append('\n');
      }
    }
    return file;
  }
}
