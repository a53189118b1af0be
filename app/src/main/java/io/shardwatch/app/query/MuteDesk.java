package io.shardwatch.app.query;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Mute;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lists, adds and ends the mutes of a running monitor.
 *
 * @param clock people give their times by the wall clock
 */
public record MuteDesk(View view, InstantSource clock) {
  public static final List<String> NAMES =
      List.of("kind", "namespace", "shard", "tenant", "from", "for", "until", "reason");

  private static final int MAX_AHEAD = 200;
  private static final int MAX_CHARACTERS = 500;
  private static final Duration LONGEST = Duration.ofDays(366);

  /** Those that are in force or still to come. */
  public List<Mute> ahead() {
    long now = clock.instant().getEpochSecond();
    return view.ask(judge -> judge.view().mutes()).stream()
        .filter(mute -> mute.overlaps(now, Long.MAX_VALUE))
        .toList();
  }

  /**
   * @param form under the {@link #NAMES}
   */
  public Mute add(Map<String, String> form) {
    Function<String, Optional<String>> given =
        name ->
            Optional.ofNullable(form.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    if (NAMES.stream().anyMatch(name -> given.apply(name).orElse("").length() > MAX_CHARACTERS)) {
      throw new BadInputException(
          "no part of a mute may have over " + MAX_CHARACTERS + " characters");
    }
    if (NAMES.subList(0, 4).stream().allMatch(name -> given.apply(name).isEmpty())) {
      throw new BadInputException("a mute needs a kind, a namespace, a shard or a tenant to cover");
    }
    if (given.apply("for").isPresent() == given.apply("until").isPresent()) {
      throw new BadInputException("a mute needs one end: either for, such as 2h, or until");
    }
    Instant from =
        given
            .apply("from")
            .map(text -> Durations.parseTime("from", text))
            .orElseGet(clock::instant);
    Instant until =
        given
            .apply("until")
            .map(text -> Durations.parseTime("until", text))
            .orElseGet(() -> from.plus(Durations.parse(given.apply("for").orElseThrow())));
    if (!until.isAfter(from)
        || !until.isAfter(clock.instant())
        || until.isAfter(clock.instant().plus(LONGEST))) {
      throw new BadInputException(
          "a mute must end after its start, in the future, and within a year");
    }
    given.apply("namespace").ifPresent(NamespaceGlob::parse);
    given
        .apply("shard")
        .filter(shard -> !new Lookup(view).status().load().shards().contains(shard))
        .ifPresent(
            shard -> {
              throw new BadInputException("the cluster has no shard '" + shard + "'");
            });
    if (ahead().size() >= MAX_AHEAD) {
      throw new BadInputException("there are " + MAX_AHEAD + " mutes already; end one first");
    }
    return store(
        new Mute(
            from.getEpochSecond(),
            until.getEpochSecond(),
            given
                .apply("reason")
                .orElseThrow(
                    () ->
                        new BadInputException(
                            "a mute needs a reason, for whoever is on call next")),
            given.apply("kind").map(AlertKind::parse).orElse(null),
            given.apply("namespace").orElse(null),
            given.apply("shard").orElse(null),
            given.apply("tenant").map(Source::parse).orElse(null)));
  }

  public Mute end(String id) {
    return store(
        ahead().stream()
            .filter(mute -> mute.id().equals(id))
            .findFirst()
            .orElseThrow(() -> new NotFound("no mute '" + id + "' is in force or still to come"))
            .endedAt(clock.instant().getEpochSecond()));
  }

  private Mute store(Mute mute) {
    new Lookup(view)
        .sendAndAwait(
            mute.order(),
            judge -> judge.view().mutes().contains(mute),
            "the monitor has not stored the mute yet; it will be listed once it has");
    return mute;
  }
}
