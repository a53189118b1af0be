package io.shardwatch.model.facts.trend;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodsTest {
  private static final long NOW = Instant.parse("2027-01-15T08:30:20Z").getEpochSecond();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ISODate('2027-01-15T00:00:00Z')",
        "ISODate('2027-01-14T18:30:00Z')",
        "ISODate('2027-01-01T00:00:00Z')",
        "'2027-01-15'",
        "'2027-01'",
        "'2027-W02'",
        "'2027/01/15/08'",
        "'2027-01-15T08:30:00.000Z'",
        "'logs-2027.01.15'",
        "'15/01/2027'",
        "'1/15/2027'",
        "20270115",
        "202701",
        "2027011508",
        "20833",
        "500000",
        "1800000000",
        "1800000000000"
      })
  void thePresentPeriodIsKnownInAnyFormButNotAYearLater(String json) {
    assertThat(Periods.names(valueOf(json), NOW)).isTrue();
    assertThat(Periods.names(valueOf(json), NOW + 365 * 86_400)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ISODate('2027-01-15T08:30:20Z')",
        "ISODate('1970-01-01T00:00:00Z')",
        "ISODate('9999-12-31T00:00:00Z')",
        "'2027-01-15T08:30:20Z'",
        "'ORD-20270115-0830'",
        "'2027-13-45'",
        "'acme'",
        "7",
        "2027",
        "1800001820",
        "-1",
        "9223372036854775807",
        "null"
      })
  void instantsIdsAndPlaceholdersAreNoPeriod(String json) {
    assertThat(Periods.names(valueOf(json), NOW)).isFalse();
  }

  private static BsonValue valueOf(String json) {
    return BsonDocument.parse("{v: " + json + "}").get("v");
  }
}
