package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import java.util.List;
import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {key: {k: 1}}                                  | false | true
          {key: {k: 1}, collation: {locale: 'simple'}}   | false | true
          {key: {k: 1}, collation: {locale: 'fr'}}       | false | false
          {key: {k: 1}, hidden: true, unique: true}      | true  | false
          {key: {k: 1}, sparse: 1}                       | false | false
          {key: {k: 1}, prepareUnique: true}             | true  | true
          {key: {k: -1}, unique: 1}                      | true  | false
          {key: {_id: 1}, unique: true, clustered: true} | false | true
          """)
  void anIndexBlocksOrSupportsAKey(String spec, boolean unique, boolean supportsAKey) {
    assertThat(Definition.of(List.of(BsonDocument.parse(spec)), List.of()).indexes())
        .extracting(Index::unique, Index::supportsAKey)
        .containsExactly(tuple(unique, supportsAKey));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {name: '_id_', key: {_id: 1}, collation: {locale: 'fr'}}               | true
          {name: 'c', key: {_id: 1}, clustered: true, collation: {locale: 'fr'}} | true
          {name: '_id_', key: {_id: 1}, collation: {locale: 'simple'}}           | false
          {name: 'k', key: {k: 1}, collation: {locale: 'fr'}}                    | false
          """)
  void theIndexOnTheIdShowsTheDefaultCollation(String spec, boolean collated) {
    assertThat(Definition.of(List.of(BsonDocument.parse(spec)), List.of()).collated())
        .isEqualTo(collated);
  }
}
