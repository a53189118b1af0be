package io.shardwatch.model.judge;

import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.review.Review;
import io.shardwatch.model.review.Reviewer;
import io.shardwatch.model.review.Subject;
import io.shardwatch.model.review.Traffic;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;

/** The evidence for reviews, and the reviews that were saved when alerts fired. */
public final class Reviews {
  private static final int SAVED_PER_COLLECTION = 10;

  /** A review as it stood when an alert fired. */
  public record Saved(AlertKind alert, long at, Review review) {}

  private final RuleSettings settings;
  private final Catalog catalog;
  private final Archive archive;
  private final Shelf<Saved> saved;

  public Reviews(RuleSettings settings, Catalog catalog, Shelves shelves) {
    this.settings = settings;
    this.catalog = catalog;
    archive = new Archive(shelves);
    saved = shelves.open("saved-review", Saved.class);
  }

  public void accept(Summary summary) {
    if (summary instanceof Summary.Writes writes) {
      archive.add(writes.namespace(), writes.slice(), writes.counts().routed(), writes.sketch());
    } else if (summary instanceof Summary.Candidate candidate) {
      archive.add(candidate.namespace(), candidate.slice(), 0, candidate.sketch());
    } else if (summary instanceof Summary.Dropped dropped) {
      archive.drop(dropped.namespace(), dropped.time());
    }
  }

  public Subject subject(String namespace) {
    return Subject.of(
        namespace, Traffic.of(archive.erasOf(namespace)), catalog, settings.keysOf(namespace));
  }

  public void save(Alert fired, Scope scope) {
    String namespace = fired.finding().namespace();
    if (namespace == null || namespace.equals(Limits.OTHER_COLLECTIONS)) {
      return;
    }
    String key = namespace + '\0' + Slices.key(fired.at());
    if (saved.get(key) == null) {
      saved.put(
          key,
          new Saved(
              fired.kind(),
              fired.at(),
              Reviewer.review(subject(namespace), scope.candidatesOf(namespace), List.of())));
      List<String> keys = saved.keys(namespace + '\0');
      keys.subList(0, Math.max(0, keys.size() - SAVED_PER_COLLECTION)).forEach(saved::delete);
    }
  }

  /** Oldest first. */
  public List<Saved> savedFor(String namespace) {
    return saved.values(namespace + '\0');
  }

  public void forget(String namespace) {
    archive.forget(namespace);
    saved.keys(namespace + '\0').forEach(saved::delete);
  }
}
