package io.shardwatch.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewTextTest {
  private ObjectNode review;

  @BeforeEach
  void reviewAnExport(@TempDir Path directory) throws IOException {
    Path documents =
        Files.write(
            directory.resolve("documents.json"),
            new Random(1).ints(1000).mapToObj(k -> "{\"k\": " + k + "}").toList());
    review =
        (ObjectNode)
            Cli.run(
                    "review",
                    "--documents",
                    documents,
                    "--shards=2",
                    "--key={k: 1}",
                    "--format=json")
                .json();
  }

  @Test
  void theChangePlanStandsBetweenTheVerdictAndTheKeysAndRepeatsNothing() {
    assertThat(page())
        .containsSubsequence(
            "## Verdict",
            "This rests on",
            "### What changes for the application",
            "### What moves, and for how long",
            "### The steps",
            "| 2 | Shard on {k: 1}. |",
            "| Oplog window | not checked |",
            "### How to watch it",
            "### How to abort it",
            "### What can and cannot be undone",
            "## Keys side by side")
        .containsOnlyOnce("const ns =")
        .containsOnlyOnce("The new key is one-way")
        .containsOnlyOnce("unshardCollection undoes it")
        .doesNotContain("Do not run this yet", "Pre-split points");
  }

  @Test
  void aFailedCheckStandsBesideTheDecision() {
    review.withArray("/change/blockers").add("No room.");
    review.withObject("/change/checks/0").put("result", "failed");

    assertThat(page())
        .contains(
            ".**\n\n> ⚠ **Do not run this yet. No room.**",
            "> ⚠ **A check has failed.**",
            "| FAILED |");
  }

  @Test
  void aReviewThatWasSavedWithoutAChangePlanKeepsItsMigration() {
    review.remove("change");

    assertThat(page())
        .containsSubsequence("## Keys side by side", "## Migration", "To undo it", "const ns =")
        .doesNotContain("Change plan");
  }

  private String page() {
    return Report.ofReview(review).toMarkdown();
  }
}
