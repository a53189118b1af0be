package io.shardwatch.app.output;

import io.shardwatch.app.pages.Markdown;
import io.shardwatch.app.pages.Page;
import io.shardwatch.app.pages.ReviewText;
import io.shardwatch.model.review.Review;

/** The forms in which a review is given out. */
public enum ReviewFormat {
  MARKDOWN,
  HTML,
  JSON;

  public String render(Review review) {
    return switch (this) {
      case JSON -> ReviewJson.of(review).toPrettyString() + '\n';
      case MARKDOWN -> titled(review).toString();
      case HTML -> Page.of("Review of " + review.namespace(), titled(review).toHtml());
    };
  }

  private static Markdown titled(Review review) {
    return new ReviewText(
            review, new Markdown().heading(1, "Resharding review: " + review.namespace()))
        .write();
  }
}
