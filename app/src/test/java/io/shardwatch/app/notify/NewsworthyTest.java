package io.shardwatch.app.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.Json;
import io.shardwatch.model.rules.Severity;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NewsworthyTest {

  @Test
  void anUpdateIsNewsOnlyWithAHigherSeverityOrACureThatItsIncidentHasNotHad() {
    assertThat(
            sent(
                Severity.INFO,
                "a fired warning -",
                "a updated warning refine",
                "b fired info refine",
                "b updated info refine",
                "a updated warning refine",
                "a updated critical refine",
                "a updated warning refine",
                "a updated critical refine",
                "a updated critical reshard",
                "b resolved info -",
                "a resolved critical -"))
        .containsExactly(0, 1, 2, 5, 8, 9, 10);
  }

  @Test
  void anAlertBelowTheLeastSeverityIsNeitherOpenedNorClosedUntilItRises() {
    assertThat(
            sent(
                Severity.WARNING,
                "a fired info refine",
                "b fired info refine",
                "a resolved info -",
                "b updated warning refine",
                "b updated info refine",
                "b resolved info -",
                "c resolved info -"))
        .containsExactly(3, 5, 6);
  }

  private static List<Integer> sent(Severity least, String... changes) {
    var newsworthy = new Newsworthy(least);
    return IntStream.range(0, changes.length)
        .filter(i -> newsworthy.admits(alertOf(changes[i].split(" ", -1))))
        .boxed()
        .toList();
  }

  private static ObjectNode alertOf(String... words) {
    ObjectNode alert =
        Json.object()
            .put("id", words[0])
            .put("incident", "i")
            .put("state", words[1].equals("resolved") ? "resolved" : "firing")
            .put("severity", words[2]);
    return words[3].equals("-") ? alert : alert.set("plan", Json.object().put("cure", words[3]));
  }
}
