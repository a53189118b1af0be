package io.shardwatch.model.engine.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import java.util.Random;
import org.bson.BsonDateTime;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.junit.jupiter.api.Test;

class StoredInsertsTest {
  private static final KeyPattern AT = KeyPattern.parse("{at: 1}");
  private static final KeyPattern NUMBER = KeyPattern.parse("{n: 1}");

  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders = cluster.sharded("db.orders", "{k: 1}").stores(8, 0, 4000);

  @Test
  void aCandidateThatOnlyStoredDocumentsShowHasNoFiguresAndCannotWin() {
    orders.writes(30, 0, 4000).writes(30, 7, 8);
    JsonNode review = review(60, KeyPattern.parse("{k: 1, at: 1}"), null);

    assertThat(review.at("/keys/0/findings/0").asText()).isEqualTo("hot_key");
    assertThat(review.path("keys").findValuesAsText("origin")).doesNotContain("candidate");
    assertThat(review.at("/untried/0/reason").asText())
        .contains("Too few writes show at", "look like times");
    assertThat(review.path("recommended")).hasToString("{\"k\":1,\"_id\":\"hashed\"}");
  }

  @Test
  void withoutObjectIdsATimeIsTakenToRiseAndAnyOtherOrderIsUnknownUnlessGiven() {
    assertThat(review(20, AT, null).at("/keys/1/direction").asText()).isEqualTo("rising");
    JsonNode unordered = review(20, NUMBER, null);
    assertThat(unordered.at("/keys/1/direction").asText()).isEqualTo("unknown");
    assertThat(unordered.path("reasons").toString()).contains("--order-by");
    assertThat(review(20, NUMBER, "at").at("/keys/1/direction").asText()).isEqualTo("rising");
  }

  @Test
  void aValueOfLargeDocumentsKeepsItsTrueShareOfTheInserts() {
    var random = new Random(1);
    // Drawn by page, in which a tenth of the documents with ten times the size come up 10 in 19.
    List<StoredSample.Document> byPage =
        random
            .ints(2000, 0, 1900)
            .mapToObj(
                k ->
                    new StoredSample.Document(
                        KeyValue.of(
                            new BsonInt64(random.nextLong()), new BsonInt32(k < 1000 ? 0 : k)),
                        k < 1000 ? 2000 : 200))
            .toList();
    StoredSample sample =
        new StoredSample("db.orders", ClusterTime.BEGINNING, List.of("_id", "k"), List.of(), byPage)
            .calibratedTo(380);
    ReviewInput input =
        cluster.play(20).reviewInput(orders).with(idle -> idle.knowing(idle.details(), sample));

    assertThat(Exports.first(Reviewer.review(input)).profile().heaviest().share())
        .isCloseTo(0.1, within(0.02));
  }

  /** On a sample in which {@code n} and {@code at} rise together, and {@code _id} tells nothing. */
  private JsonNode review(int seconds, KeyPattern key, String orderBy) {
    var random = new Random(1);
    List<StoredSample.Document> documents =
        random
            .ints(2000, 0, 1_000_000)
            .mapToObj(
                n ->
                    new StoredSample.Document(
                        KeyValue.of(
                            new BsonInt64(random.nextLong()),
                            new BsonInt32(random.nextInt(4000)),
                            new BsonInt32(n),
                            new BsonDateTime(7L * n)),
                        100))
            .toList();
    var sample =
        new StoredSample(
            "db.orders",
            ClusterTime.BEGINNING,
            List.of("_id", "k", "n", "at"),
            List.of(),
            documents);
    ReviewInput input =
        cluster
            .play(seconds)
            .reviewInput(orders)
            .with(subject -> subject.knowing(subject.details(), sample));
    return ReviewJson.of(
        Reviewer.review(input.trying(List.of(key), orderBy), List.of(key), List.of()));
  }
}
