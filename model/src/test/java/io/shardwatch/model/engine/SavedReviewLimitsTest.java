package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import org.junit.jupiter.api.Test;

class SavedReviewLimitsTest {

  private final Reviews reviews = new Reviews(Shelves.onHeap());

  @Test
  void aCollectionKeepsItsLatestTenAndTheFirstOfEachIncident() {
    for (long at = 1; at <= 14; at++) {
      fire(at);
    }

    assertThat(reviews.savedFor("db.c"))
        .map(Reviews.Saved::id)
        .containsExactly("2", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14");
  }

  @Test
  void peoplesReviewsHaveTheirOwnAddressesAndPushOutNoAlerts() {
    fire(1);
    for (int i = 0; i < 60; i++) {
      reviews.accept(new Summary.Review("db.c", 1 + i / 2, "{\"n\": " + i + '}'));
    }

    assertThat(reviews.savedFor("db.c"))
        .hasSize(51)
        .map(Reviews.Saved::id)
        .doesNotHaveDuplicates()
        .startsWith("1");
    assertThat(reviews.savedFor("db.c").get(1).at()).isEqualTo(6);
  }

  private void fire(long at) {
    var symptom = new Symptom.FewValues("db.c", KeyPattern.ID, 2, 10, 5, 2);
    reviews.request(
        new Alert(
            Alert.Change.FIRED,
            at,
            at,
            new Finding(Severity.WARNING, symptom, null),
            null,
            null,
            "i"));
    reviews.saveNext(namespace -> "{}", second -> second == 2);
  }
}
