package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.ReadPreference;
import io.shardwatch.connectors.catalog.CatalogReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoReadsTest {
  @ParameterizedTest
  @CsvSource({
    "'', secondaryPreferred",
    "readPreference=primary, secondaryPreferred",
    "readPreference=secondary&readPreferenceTags=nodeType:ANALYTICS,"
        + " secondary&readPreferenceTags=nodeType:ANALYTICS",
    "readPreference=nearest&readPreferenceTags=dc:a&maxStalenessSeconds=120,"
        + " secondaryPreferred&readPreferenceTags=dc:a&maxStalenessSeconds=120"
  })
  void readsOfDocumentsGoToTheSecondariesThatTheUriNames(String given, String expected) {
    assertThat(MongoReads.secondariesOf(preferenceIn(given)))
        .isEqualTo(preferenceIn("readPreference=" + expected));
  }

  private static ReadPreference preferenceIn(String options) {
    return CatalogReader.clientSettings(new ConnectionString("mongodb://host/?" + options))
        .getReadPreference();
  }
}
