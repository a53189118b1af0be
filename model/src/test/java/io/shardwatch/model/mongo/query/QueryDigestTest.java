package io.shardwatch.model.mongo.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.util.List;
import java.util.function.Predicate;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.junit.jupiter.api.Test;

class QueryDigestTest {
  private final QueryDigest digest = new QueryDigest(10_000);

  @Test
  void rangesAndEqualitiesOnOneFieldEachKeepTheirWeight() {
    for (int i = 0; i < 1000; i++) {
      String filter = i < 700 ? "{k: %d}" : "{k: {$gt: %d}}";
      digest.add(new Statement("a.b", BsonDocument.parse(filter.formatted(i)), null, null));
    }
    assertThat(digest.queries()).hasSize(100);
    assertThat(weightOf(query -> query.filter().contains("$gt"))).isCloseTo(300, within(1e-6));
    assertThat(weightOf(query -> true)).isCloseTo(1000, within(1e-6));
  }

  @Test
  void onceItIsFullWeightsStayExactAndARareWriteStillGetsIn() {
    String padding = "x".repeat(5000);
    for (int i = 0; i < 3000; i++) {
      digest.add(
          new Statement("a.b", new BsonDocument("k", new BsonString(padding + i)), null, null));
    }
    digest.add(new Statement("a.b", BsonDocument.parse("{k: 1}"), null, WriteKind.UPSERT_MANY));

    assertThat(weightOf(query -> !query.write())).isCloseTo(3000, within(1e-6));
    assertThat(weightOf(Query::write)).isOne();
  }

  private double weightOf(Predicate<Query> which) {
    List<Query> queries = digest.queries();
    return queries.stream().filter(which).mapToDouble(Query::count).sum();
  }
}
