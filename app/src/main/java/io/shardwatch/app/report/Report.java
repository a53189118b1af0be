package io.shardwatch.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A review, a check or an outlook, in the parts that HTML shows: its verdict, its keys as pictures,
 * and the rest.
 */
public record Report(String title, Document verdict, List<KeyPicture> keys, Document details) {

  /**
   * @param review in its public JSON
   */
  public static Report ofReview(JsonNode review) {
    return new Report(
        "Resharding review: "
            + review.path("namespace").asText()
            + (review.has("cluster") ? " on " + review.path("cluster").asText() : ""),
        new ReviewText(
                review,
                review.has("saved")
                    ? new Document()
                        .warning(
                            "This review was saved, and does not change. Before you run its script,"
                                + " see how the collection stands now.")
                    : new Document())
            .verdict(),
        KeyPicture.allIn(review),
        new ReviewText(review, new Document()).details());
  }

  public static Report ofCheckup(JsonNode checkup) {
    return new Report(
        "Cluster check",
        new CheckupText(checkup, new Document()).write(),
        List.of(),
        new Document());
  }

  /** The answer to a what-if stands alone. */
  public static Report ofCapacity(JsonNode outlook) {
    var text = new CapacityText(outlook);
    return outlook.has("whatIf")
        ? new Report("What if", text.whatIf(), List.of(), new Document())
        : new Report("Capacity", text.verdict(), List.of(), text.shards().plus(text.routers()));
  }

  public String toMarkdown() {
    return Markdown.of(new Document().heading(1, title), verdict, details);
  }

  /** One file that needs no other. */
  public String toHtml() {
    return Html.of("report/file", this);
  }
}
