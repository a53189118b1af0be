package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.rules.AlertKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyCuresTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {k: 1}        | k: date               | RESHARD | {k: "hashed"}
          {k: 1}        | k: counter 1200       | RESHARD | {_id: "hashed"}
          {t: 1, at: 1} | t: one-of 3, at: date | RESHARD | {t: 1, at: "hashed"}
          {k: 1}        | k: one-of a b         | REFINE  | {k: 1, _id: "hashed"}
          {k: "hashed"} | k: one-of 7           | RESHARD | {k: 1, _id: "hashed"}
          """)
  void aFaultyKeyGetsTheMildestChangeThatSpreadsItsWrites(
      String key, String fields, Cure cure, String better) {
    Plan plan =
        Played.of(key, "4m", "{rate: 120, fields: {" + fields + "}}")
            .first(AlertKind.HOT_SHARD)
            .advice()
            .plan();

    assertThat(plan)
        .extracting(Plan::cure, Plan::key)
        .containsExactly(cure, KeyPattern.parse(better));
  }
}
