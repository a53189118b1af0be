package io.shardwatch.app.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.shardwatch.app.report.Report;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.engine.review.Review;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.function.Function;

/** The forms in which a review, a check or an outlook is given out. */
public enum ReportFormat {
  MARKDOWN,
  HTML,
  JSON;

  public String render(Review review) {
    return renderReview(ReviewJson.of(review));
  }

  /** JSON lists every query under every key, so it is written as it is made. */
  public void print(Review review, PrintWriter out) throws IOException {
    if (this == JSON) {
      new ObjectMapper()
          .writerWithDefaultPrettyPrinter()
          .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .writeValue(out, ReviewJson.of(review));
      out.print('\n');
    } else {
      out.print(render(review));
    }
  }

  public String renderReview(JsonNode review) {
    return render(review, Report::ofReview);
  }

  public String renderCheckup(JsonNode checkup) {
    return render(checkup, Report::ofCheckup);
  }

  public String renderCapacity(JsonNode outlook) {
    return render(outlook, Report::ofCapacity);
  }

  private String render(JsonNode json, Function<JsonNode, Report> report) {
    return switch (this) {
      case JSON -> json.toPrettyString() + '\n';
      case MARKDOWN -> report.apply(json).toMarkdown();
      case HTML -> report.apply(json).toHtml();
    };
  }
}
