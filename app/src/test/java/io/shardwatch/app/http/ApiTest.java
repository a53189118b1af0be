package io.shardwatch.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.app.testing.FixedView;
import io.shardwatch.app.testing.Statuses;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiTest {
  @Test
  void incidentsAreUnavailableWhileTheJudgeIsUnknown() {
    Api.Reply reply = new Api(new FixedView()).incidents();

    assertThat(reply.status()).isEqualTo(503);
    assertThat(reply.body().path("error").asText()).isEqualTo(View.STARTING);
  }

  @ParameterizedTest
  @CsvSource({"false,600,holds", "true,90,unknown", "true,600,unknown"})
  void anAlertIsNotKnownToHoldWhileTheFeedIsStale(boolean stale, long lag, String condition) {
    Status status =
        Statuses.of(
            "{shards: 2, duration: 70s, collections: [{name: a.c, writes: [{rate: 1}]}]}", 6000);
    long now = status.time();
    var heating =
        new Symptom.Heating(
            new Symptom.Reading("a", 87, 50.0, null, 100),
            false,
            Forecast.Course.STEADY,
            30,
            600,
            Expectation.in(now, 300, 2),
            null);
    var alert =
        new Alert(
            Alert.Change.FIRED,
            now,
            now,
            new Finding(Severity.WARNING, heating, null),
            null,
            null,
            "i");

    JsonNode shown =
        AlertJson.of(
            new Health(status, true, true, stale, false, lag, List.of()).shown(alert), "c");

    assertThat(shown.path("condition").asText()).isEqualTo(condition);
    assertThat(shown.path("summary").asText().contains("in about 5 min"))
        .isEqualTo(condition.equals("holds"));
  }
}
