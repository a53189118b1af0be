package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.mongo.routing.Episode;
import java.util.List;

/**
 * Says what MongoDB has done to a collection, whoever asked for it.
 *
 * @param now in epoch seconds
 */
public record ActivityText(Episode episode, long now) {
  public static ArrayNode json(List<Episode> episodes, long now) {
    ArrayNode json = Json.object().arrayNode();
    for (Episode episode : episodes) {
      json.addObject()
          .put("namespace", episode.namespace())
          .put("kind", Labels.of(episode.kind()))
          .put("running", episode.isRunningAt(now))
          .put("from", AlertJson.time(episode.from()))
          .put("until", AlertJson.time(episode.until()))
          .put("done", episode.done())
          .put("failures", episode.failures())
          .put("bytes", episode.bytes())
          .put("summary", new ActivityText(episode, now).sentences());
    }
    return json;
  }

  /** Empty without failures. */
  static String failures(int count, String lastError) {
    if (count == 0) {
      return "";
    }
    return " MongoDB logged "
        + Figures.plural(count, "failure")
        + (lastError.isEmpty() ? ", without a reason." : ", the last with \"" + lastError + "\".");
  }

  public String sentences() {
    String namespace = episode.namespace();
    String bytes = Figures.bytes((double) episode.bytes());
    boolean running = episode.isRunningAt(now);
    return switch (episode.kind()) {
      case MIGRATION ->
          (episode.done() == 0
                  ? running
                      ? "A range of " + namespace + " is moving."
                      : "A move of a range of " + namespace + " was tried."
                  : "%s of %s moved (%s)."
                      .formatted(Figures.plural(episode.done(), "range"), namespace, bytes))
              + failures(episode.failures(), episode.lastError());
      case INDEX_BUILD -> "An index of " + namespace + (running ? " is" : " was") + " being built.";
      case RESHARD ->
          "A reshard of "
              + namespace
              + switch (episode.phase()) {
                case DONE -> " committed.";
                case FAILED -> " was aborted.";
                case RUNNING ->
                    (running ? " is running" : " was running")
                        + (episode.bytes() == 0 ? "." : ", with " + bytes + " copied.");
              };
    };
  }
}
