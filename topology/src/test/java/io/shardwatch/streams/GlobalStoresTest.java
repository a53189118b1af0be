package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.PollLog;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.Sizes;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.state.RecordFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.junit.jupiter.api.Test;

class GlobalStoresTest {
  private static final String ORDERS = "shop.orders";

  private final Catalog catalog = new Catalog();
  private final SampleStore samples = new SampleStore(catalog);

  @Test
  void aSampleStaysUntilTheNextOrItsTombstone() {
    put(ORDERS, RecordFormat.FIRST.write(sample(ORDERS, "first")));
    put(ORDERS, RecordFormat.FIRST.write(sample(ORDERS, "second")));
    assertThat(catalog.sampleOf(ORDERS)).isEqualTo(sample(ORDERS, "second"));
    put(ORDERS, null);
    assertThat(catalog.sampleOf(ORDERS)).isNull();
  }

  @Test
  void aDamagedSampleLeavesTheLastSoundOne() {
    StoredSample sound = sample(ORDERS, "sound");
    byte[] bytes = RecordFormat.FIRST.write(sound);
    put(ORDERS, bytes);
    put(ORDERS, Arrays.copyOf(bytes, bytes.length / 2));
    put(ORDERS, new byte[0]);
    put(ORDERS, RecordFormat.FIRST.write(Map.of("namespace", ORDERS)));
    put(ORDERS, RecordFormat.FIRST.write(sample("shop.users", "misfiled")));
    put(
        ORDERS,
        RecordFormat.FIRST.write(
            new StoredSample(
                ORDERS, sound.takenAt(), sound.fields(), List.of("missing"), sound.documents())));
    assertThat(catalog.sampleOf(ORDERS)).isEqualTo(sound);
  }

  @Test
  void beyondItsBoundTheStoreForgetsTheSampleThatCameLongestAgo() {
    String aTenth = "x".repeat((int) (SampleStore.MAX_BYTES / 10));
    IntStream.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 9)
        .forEach(i -> put("a.c" + i, RecordFormat.FIRST.write(sample("a.c" + i, aTenth))));
    assertThat(IntStream.range(0, 10).filter(i -> catalog.sampleOf("a.c" + i) == null))
        .containsExactly(1);
  }

  @Test
  void aDamagedPollIsSkippedAndOnlyADayOfPollsIsKept() {
    var polls = new PollStore(catalog.polls());
    for (long i = 0; i <= PollLog.SLICES_KEPT; i++) {
      polls.restore(null, RecordFormat.FIRST.write(LoadPoll.blank(10 * i)));
    }
    polls.restore(null, null);
    polls.restore(null, new byte[] {1, 2, 3});
    polls.restore(null, RecordFormat.FIRST.write(Map.of("slice", 10, "millis", 5)));

    assertThat(catalog.polls().between(0, 30))
        .containsExactly(LoadPoll.blank(10), LoadPoll.blank(20));
  }

  @Test
  void largePollsAreKeptForLess() {
    var polls = new PollStore(catalog.polls());
    List<String> aTenth = List.of("x".repeat((int) (PollStore.MAX_BYTES / 10)));
    for (long slice = 0; slice < 100; slice += 10) {
      polls.restore(
          null, RecordFormat.FIRST.write(new LoadPoll(slice, 0, Map.of(), aTenth, List.of(), 0)));
    }
    assertThat(catalog.polls().firstFrom(0)).isEqualTo(10);
  }

  @Test
  void noPatternMakesTheSamplesOrThePollsAnInput() {
    assertThat(Stream.of(new Topics("c").samples(), new Topics("c").load(), "my.samples"))
        .filteredOn(Topics.inputsMatching(".*").asMatchPredicate())
        .containsExactly("my.samples");
  }

  @Test
  void whatTheReleasedPluginDoesNotSendIsUnknown() throws IOException {
    var store = new CatalogStore(catalog);
    for (String line :
        Files.readAllLines(
            Path.of(System.getProperty("project.root"), "testdata/state/0.2.0-catalog.txt"))) {
      String[] record = line.split(" ", 2);
      store.restore(record[0].getBytes(UTF_8), Base64.getDecoder().decode(record[1]));
    }
    ClusterTime at = ClusterTime.of(100, 0);
    CatalogEntry.Layout layout = catalog.layoutAt(ORDERS, at);
    KeyValue key = KeyValue.of(new BsonInt32(20));
    assertThat(catalog.completeAsOf()).isEqualTo(at);
    assertThat(catalog.placementOf(ORDERS, at).shardAt(key)).isEqualTo("b");
    assertThat(layout.storage().zones()).hasSize(1);
    assertThat(layout.storage().balancing()).isEqualTo(Balancing.UNKNOWN);
    assertThat(catalog.detailsOf(ORDERS))
        .isEqualTo(
            new CollectionDetails(
                List.of(new Index(List.of("k", "no"), -1, true, true)),
                new Sizes(5000, 700, null),
                List.of(Query.of(BsonDocument.parse("{k: 1}"), null, true, null, 3)),
                false));
  }

  private void put(String namespace, byte[] value) {
    samples.restore(namespace.getBytes(UTF_8), value);
  }

  private static StoredSample sample(String namespace, String id) {
    return new StoredSample(
        namespace,
        ClusterTime.of(100, 0),
        List.of("_id"),
        List.of(),
        List.of(new StoredSample.Document(KeyValue.of(new BsonString(id)), 50)));
  }
}
