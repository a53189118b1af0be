package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the script's trading in Node.js, on shards that are only their sizes in chunks. */
class TradeScriptIT {
  /** The hot shard has handed each other shard the same bytes, and should get them all back. */
  private static final String SHARDS =
      """
      const takers = Array.from({length: %d}, (_, i) => `shard${i}`), taken = %s;
      const sizes = new Map([["hot", 50 - takers.length * taken], ...takers.map((id) => [id, 50 + taken])]);
      const byteShares = new Map([...sizes.keys()].map((id) => [id, 1 / sizes.size]));
      const trades = takers.map((from) => ({from, to: "hot"}));
      const bytes = () => sizes, entry = () => ({maxChunkSizeBytes: 1});
      const pending = () => [], firstChunk = () => true;
      const sum = (all) => [...all].reduce((a, b) => a + b);
      function movePiece({from, to}) {
        sizes.set(from, sizes.get(from) - 1).set(to, sizes.get(to) + 1);
      }
      """;

  private static final String RUN =
      "keepingBytesEven([]); console.log(`${Math.max(...sizes.values()) -"
          + " Math.min(...sizes.values())}`)";

  /** A plan may leave a gap of 1.5 chunks, and the balancer acts at 3. */
  @ParameterizedTest
  @CsvSource({"1, 2.4", "2, 0.49", "2, 1.45", "7, 0.49", "7, 3.4", "39, 0.3"})
  void theShardsEndWithinAChunkOfThePlannedGap(int takers, String taken) throws IOException {
    String trading =
        Files.readString(
            Cli.ROOT.resolve("model/src/main/resources/io/shardwatch/explain/script/trade.js"));

    String gap =
        Program.run(Program.command("node", "-e", SHARDS.formatted(takers, taken) + trading + RUN));

    assertThat(Double.parseDouble(gap.strip())).isLessThanOrEqualTo(1.001);
  }
}
