package io.shardwatch.app.http;

import static java.util.Objects.requireNonNullElse;

import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.shardwatch.app.query.Bulkhead;
import io.shardwatch.app.query.MuteDesk;
import io.shardwatch.explain.Json;
import io.shardwatch.explain.MuteText;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.rules.Mute;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Supplier;

/** The mutes, in the API and from the console's forms. */
record MuteRoutes(MuteDesk desk, Bulkhead bulkhead) {

  void addTo(JavalinConfig config) {
    config.routes.get(
        "/api/mutes",
        context ->
            context.json(
                Json.object()
                    .arrayNode()
                    .addAll(desk.ahead().stream().map(mute -> new MuteText(mute).json()).toList())
                    .toPrettyString()));
    config.routes.post("/api/mutes", context -> answer(context, () -> desk.add(formOf(context))));
    config.routes.delete(
        "/api/mutes",
        context ->
            answer(context, () -> desk.end(requireNonNullElse(context.queryParam("id"), ""))));
    config.routes.post(
        "/mute",
        context -> {
          Map<String, String> form = formOf(context);
          bulkhead.run(
              () ->
                  form.containsKey("end")
                      ? desk.end(form.getOrDefault("end", ""))
                      : desk.add(form));
          context.redirect("incidents#mutes", HttpStatus.SEE_OTHER);
        });
  }

  private void answer(Context context, Supplier<Mute> change) {
    context.json(new MuteText(bulkhead.run(change)).json().toPrettyString());
  }

  /** From the address, and from a body that is a form or a JSON object. */
  private static Map<String, String> formOf(Context context) {
    Map<String, String> form = PageRoutes.firstOf(context.queryParamMap());
    if (!context.body().stripLeading().startsWith("{")) {
      form.putAll(PageRoutes.firstOf(context.formParamMap()));
      return form;
    }
    try {
      Json.parse(context.body()).properties().stream()
          .filter(field -> !field.getValue().isNull())
          .forEach(
              field ->
                  form.put(
                      field.getKey(),
                      field.getValue().isTextual()
                          ? field.getValue().asText()
                          : field.getValue().toString()));
    } catch (UncheckedIOException e) {
      throw new BadInputException("the body is not valid JSON", e);
    }
    return form;
  }
}
