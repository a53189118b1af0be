package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The long evidence for reviews, and the reviews that alerts and people have saved. */
public final class Reviews {
  private static final int BY_ALERTS_PER_COLLECTION = 10;
  private static final int BY_PEOPLE_PER_COLLECTION = 50;

  /**
   * A review as it stood at one time.
   *
   * @param alert the one that fired then; null where a person saved it
   * @param json in its public form, which no change to the model can keep from opening
   */
  public record Saved(@Nullable AlertKind alert, long at, String json) {
    /** Unique within its collection, and safe in a URL. */
    public String id() {
      return at + mark();
    }

    /** People may save different reviews within one slice. */
    private String mark() {
      return alert == null ? "-%08x".formatted((int) Fingerprints.of(json)) : "";
    }
  }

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
    if (summary instanceof Summary.Writes writes && writes.isSketched()) {
      Summary.Span span = writes.sketched();
      archive.add(
          writes.namespace(), span.from(), writes.slice(), span.counts().routed(), writes.sketch());
    } else if (summary instanceof Summary.Candidate candidate) {
      archive.add(
          candidate.namespace(), candidate.slice(), candidate.slice(), 0, candidate.sketch());
    } else if (summary instanceof Summary.Dropped dropped) {
      archive.drop(dropped.namespace(), dropped.time());
    } else if (summary instanceof Summary.Review review) {
      save(
          review.namespace(),
          new Saved(null, review.at(), review.json()),
          BY_PEOPLE_PER_COLLECTION,
          second -> false);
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
   * @param opensAnIncident whether an incident that is still kept opened in that second. Its review
   *     stays with it
   */
  public boolean saveNext(UnaryOperator<String> review, LongPredicate opensAnIncident) {
    List<String> first = due.keys("", 1);
    if (first.isEmpty()) {
      return false;
    }
    Due next = requireNonNull(due.get(first.get(0)));
    due.delete(first.get(0));
    save(
        next.namespace,
        new Saved(next.alert, next.at, review.apply(next.namespace)),
        BY_ALERTS_PER_COLLECTION,
        opensAnIncident);
    return true;
  }

  /** Those of alerts and those of people do not push each other out. */
  private void save(String namespace, Saved review, int limit, LongPredicate stays) {
    String prefix = namespace + '\0';
    saved.put(prefix + Slices.key(review.at) + review.mark(), review);
    int markAt = prefix.length() + Slices.key(review.at).length();
    List<String> alike =
        saved.keys(prefix).stream()
            .filter(key -> (key.length() > markAt) == (review.alert == null))
            .toList();
    for (String key : alike.subList(0, Math.max(0, alike.size() - limit))) {
      if (!stays.test(requireNonNull(saved.get(key)).at)) {
        saved.delete(key);
      }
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
