package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.rules.forecast.NoTrend;
import org.jspecify.annotations.Nullable;

/** Says why a shard has no forecast. */
public final class ForecastText {
  private ForecastText() {}

  /** Empty where there is nothing to explain, since the shard is not rising or has a forecast. */
  public static String whyNone(@Nullable NoTrend why) {
    return why == null
        ? ""
        : switch (why) {
          case NO_LINE_AHEAD, NOT_RISING -> "";
          case TOO_LITTLE_HISTORY -> "No forecast yet: one needs 8 minutes of unbroken history.";
          case NOT_STEADY ->
              "It has risen, but not steadily for 8 minutes or more, so there is no forecast.";
          case PEERS_KEEP_UP -> "It has risen, but its peers keep up, so there is no forecast.";
          case USUAL_FOR_THE_HOUR ->
              "It has risen, but no higher than such rises went in the last week, so there is no"
                  + " forecast.";
          case WITHIN_NOISE ->
              "It has risen, but too little beside its own ups and downs for a forecast.";
          case TOO_FAR_OFF -> "It is rising, but is too far from its line for a forecast.";
        };
  }

  public static ObjectNode json(Status.ShardRate shard) {
    NoTrend why = shard.forecasting().why();
    ObjectNode json =
        Json.object()
            .put("ready", why != NoTrend.TOO_LITTLE_HISTORY)
            .put("historySeconds", shard.historySeconds())
            .put("state", why == null ? "heating" : Labels.of(why));
    return whyNone(why).isEmpty()
        ? json
        : json.put("metric", Labels.of(shard.forecasting().metric())).put("summary", whyNone(why));
  }
}
