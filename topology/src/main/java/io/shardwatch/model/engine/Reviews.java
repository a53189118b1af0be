package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.evidence.Traffic;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.incident.Alert;
import io.shardwatch.model.load.Metric;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.function.UnaryOperator;

/** The long evidence for reviews, and the reviews that were saved when alerts fired. */
public final class Reviews {
  private static final int SAVED_PER_COLLECTION = 10;

  /**
   * A review as it stood when an alert fired.
   *
   * @param json in its public form, which no change to the model can keep from opening
   */
  public record Saved(AlertKind alert, long at, String json) {}

  /** A review that an alert has asked for. */
  record Due(String namespace, AlertKind alert, long at) {}

  private final Archive archive;
  private final Shelf<Due> due;
  private final Shelf<Saved> saved;

  public Reviews(Shelves shelves) {
    archive = new Archive(shelves);
    due = shelves.openMirrored("due-review", Due.class);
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

  /** Of up to the last week. */
  public Traffic trafficOf(String namespace) {
    return new Traffic(archive.erasOf(namespace));
  }

  /** Notes that a review is due. Alerts of one collection that fire together share one. */
  public void request(Alert fired) {
    String namespace = fired.finding().namespace();
    // A review weighs writes, so it is no evidence for an alert in another metric.
    if (!namespace.equals(Limits.OTHER_COLLECTIONS) && fired.finding().metric() == Metric.WRITES) {
      due.merge(
          Slices.key(fired.at()) + namespace,
          new Due(namespace, fired.kind(), fired.at()),
          (first, later) -> first);
    }
  }

  /**
   * Saves the review that has been due longest, and says whether there was one. It is no longer due
   * even if making it fails.
   *
   * @param review gives a collection's review in its public form
   */
  public boolean saveNext(UnaryOperator<String> review) {
    List<String> first = due.keys("", 1);
    if (first.isEmpty()) {
      return false;
    }
    Due next = requireNonNull(due.get(first.get(0)));
    due.delete(first.get(0));
    String prefix = next.namespace + '\0';
    saved.put(
        prefix + Slices.key(next.at), new Saved(next.alert, next.at, review.apply(next.namespace)));
    List<String> keys = saved.keys(prefix);
    keys.subList(0, Math.max(0, keys.size() - SAVED_PER_COLLECTION)).forEach(saved::delete);
    return true;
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
