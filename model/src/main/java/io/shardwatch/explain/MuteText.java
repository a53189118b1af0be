package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.rules.Mute;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A mute in words and as JSON. Both show its tenant. */
public record MuteText(Mute mute) {

  public String sentence() {
    List<String> parts =
        new ArrayList<>(
            List.of(
                mute.kind() == null
                    ? "All alerts"
                    : "Alerts of the kind " + Labels.of(mute.kind())));
    Optional.ofNullable(mute.collection()).ifPresent(name -> parts.add("about " + name));
    Optional.ofNullable(mute.shard()).ifPresent(name -> parts.add("on " + name));
    Optional.ofNullable(mute.tenant())
        .ifPresent(tenant -> parts.add("that name " + KeyValues.shown().text(tenant)));
    return "%s are muted from %s until %s: %s"
        .formatted(
            String.join(" ", parts),
            LapseText.time(mute.from()),
            LapseText.time(mute.until()),
            mute.reason());
  }

  public ObjectNode json() {
    return Json.object()
        .put("id", mute.id())
        .put("from", AlertJson.time(mute.from()))
        .put("until", AlertJson.time(mute.until()))
        .put("reason", mute.reason())
        .put("kind", mute.kind() == null ? null : Labels.of(mute.kind()))
        .put("collection", mute.collection())
        .put("shard", mute.shard())
        .put("tenant", mute.tenant() == null ? null : KeyValues.shown().text(mute.tenant()))
        .put("summary", sentence());
  }
}
