package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.query.Bulkhead;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.query.ReviewRequest;
import io.shardwatch.app.query.View;
import io.shardwatch.app.support.Failure;
import io.shardwatch.explain.Json;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** {@code /api/review}: a review as it is now or as it was saved, in any form. */
record ReviewRoute(View view, ReviewDesk desk, Bulkhead listings) implements Handler {

  @Override
  public void handle(Context context) {
    String namespace = Scope.requireCollection(requireNonNullElse(context.queryParam("ns"), ""));
    ReportFormat format;
    ReviewRequest request;
    try {
      format =
          ReportFormat.valueOf(
              requireNonNullElse(context.queryParam("format"), "json").toUpperCase(Locale.ROOT));
      request =
          context.body().isBlank()
              ? new ReviewRequest(context.queryParams("key"), List.of(), null)
              : new ObjectMapper().readValue(context.body(), ReviewRequest.class);
      request.queries().forEach(CollectionDetails.Query::parsed);
    } catch (IOException | RuntimeException e) {
      throw new BadInputException(
          Failure.rootCause(e) instanceof BadInputException refused
              ? String.valueOf(refused.getMessage())
              : "format is markdown, html or json, and a body is {keys, queries, shards}",
          e);
    }
    String saved = context.queryParam("saved");
    String review =
        saved == null
            ? desk.answer(
                namespace,
                format + "\0" + request,
                brief ->
                    format.renderReview(
                        ReviewJson.of(request.answer(brief)).put("cluster", view.cluster())))
            : listings.run(
                () ->
                    format.renderReview(
                        Json.parse(new Lookup(view).savedReview(namespace, saved).json())
                            .put("cluster", view.cluster())
                            .put("saved", saved)));
    String name = "review-" + namespace + (saved == null ? "" : '-' + saved);
    switch (format) {
      case JSON -> context.contentType("application/json");
      case MARKDOWN -> asFile(context, name + ".md").contentType("text/plain; charset=utf-8");
      case HTML -> asFile(context, name + ".html").contentType("text/html; charset=utf-8");
    }
    context.result(review.getBytes(UTF_8));
  }

  static Context asFile(Context context, String name) {
    return context.header(
        "Content-Disposition", "attachment; filename=\"" + name.replaceAll("[^\\w.-]", "_") + '"');
  }
}
