package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The large inputs that the manual says fit a heap of 256 MB. */
@Tag("full")
@BesideTheCluster
class SmallHeapIT {
  private static final Path PLANS = Cli.ROOT.resolve("testdata/plans");
  private static final int CHUNKS = 200_000;
  private static final String UUID = "uuid: UUID('00000000-0000-4000-8000-000000000000')";

  @TempDir Path directory;

  @Test
  void sixteenMegabytesOfRates() throws Exception {
    Path rates = write(390_000, i -> (1_770_000_000 + i) + ",400".repeat(7) + ",410");

    assertThat(Files.size(rates)).isGreaterThan(16_000_000);
    assertThat(Cli.parse(run("replay", "--rates", rates, "--format=json")).findValues("peak"))
        .extracting(peak -> peak.asInt())
        .containsExactly(400, 400, 400, 400, 400, 400, 400, 410);
  }

  @Test
  void severalSnapshotsOfTwoHundredThousandChunks() throws Exception {
    Path events = PLANS.resolve("two-hot/events.jsonl.gz");
    Path few = write(1, i -> snapshot(i, 2));
    Path many = write(3, i -> snapshot(i, CHUNKS));

    assertThat(Cli.parse(run("replay", events, "--routing", many, "--format=json")).path("writes"))
        .hasSize(1)
        .isEqualTo(
            Cli.run("replay", events, "--routing", few, "--format=json").json().path("writes"));
  }

  @Test
  void halfAMillionQueries() throws Exception {
    String query = "{filter: {tenant: %d, name: 'n%d'}, count: %2$d, write: %b}";
    Path queries = write(500_000, i -> query.formatted(i % 500, i, i % 2 == 0));

    String review =
        run(
            "review",
            "app.items",
            "--events=" + PLANS.resolve("upserts/events.jsonl.gz"),
            "--routing=" + PLANS.resolve("upserts/routing.jsonl"),
            "--queries=" + queries,
            "--format=json");

    assertThat(review.contains("\"name\" : \"n499999\"")).isTrue();
  }

  /** Keys under 1,000 are on one shard and the rest on another, however many chunks there are. */
  private static String snapshot(int second, int chunks) {
    var text =
        new StringBuilder(
            ("{at: Timestamp(%d, 0), shards: [{_id: 'a'}, {_id: 'b'}], databases: [],"
                    + " collections: [{_id: 'shop.orders', %s, key: {k: 1}}], chunks: [")
                .formatted(1_790_000_000 + second, UUID));
    for (int i = 0; i < chunks; i++) {
      text.append(
          ("{%s, min: {k: %s}, max: {k: %s}, shard: '%4$s', lastmod: Timestamp(1, 0),"
                  + " history: [{validAfter: Timestamp(1, 0), shard: '%4$s'}]},")
              .formatted(
                  UUID,
                  i == 0 ? "MinKey" : 999 + i,
                  i == chunks - 1 ? "MaxKey" : 1000 + i,
                  i == 0 ? "a" : "b"));
    }
    return text + "]}";
  }

  private Path write(int lines, IntFunction<String> line) throws IOException {
    return Files.write(
        Files.createTempFile(directory, "input", ".txt"),
        IntStream.range(0, lines).mapToObj(line).toList());
  }

  private String run(Object... args) throws Exception {
    Map<String, String> small = Map.of("JAVA_OPTS", "-Xmx256m");
    try (var command = new Launched(Cli.ROOT.resolve("shardwatch"), directory, small, args)) {
      command.handle().onExit().get(10, TimeUnit.MINUTES);
      Cli ended = command.result();
      assertThat(ended.status()).as(ended.err()).isZero();
      return ended.out();
    }
  }
}
