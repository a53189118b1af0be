package io.shardwatch.model.alert;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Looks up open and past incidents. */
public final class IncidentLog {

  public static final int MAX_PAST = 200;

  private final IncidentBook book;
  private final Supplier<List<Alert>> firing;

  IncidentLog(IncidentBook book, Supplier<List<Alert>> firing) {
    this.book = book;
    this.firing = firing;
  }

  /** The open ones, newest first, and then the past ones, the last to end first. */
  public List<Incident> all() {
    return latest(MAX_PAST);
  }

  /** Like {@link #all}, with no more than that many past ones. */
  public List<Incident> latest(int mostPast) {
    return book.all(firing.get(), mostPast);
  }

  public Optional<Incident> find(String id) {
    return book.find(id, firing.get());
  }

  public Set<String> ids() {
    return book.ids();
  }
}
