package io.shardwatch.app.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.ReadPreference;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MembersTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb://a",
        "mongodb://a:1,b:2/",
        "mongodb://user:p%2F%3Fw@a/shop",
        "mongodb://user:p%2F%3Fw@a",
        "mongodb://a/?",
        "mongodb://a?tls=true",
        "mongodb://a/shop?tls=true&",
        "mongodb://a/?appName=readPreference;tls=true"
      })
  void aStreamIsReadFromSecondariesAndTheRestOfTheUriStays(String typed) {
    MongoUri uri = MongoUri.parse(typed);

    var stream = new ConnectionString(uri.withSecrets(uri.streamMembers()));

    assertThat(stream.getReadPreference())
        .isEqualTo(ReadPreference.secondaryPreferred(90, TimeUnit.SECONDS));
    assertThat(stream)
        .usingRecursiveComparison()
        .ignoringFields("readPreference", "connectionString", "redactedConnectionString")
        .isEqualTo(new ConnectionString(typed));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "readPreference=primary",
        "tls=true&READPREFERENCE=nearest",
        "readPreference=secondary&readPreferenceTags=nodeType:ANALYTICS"
      })
  void aPreferenceInTheUriStands(String options) {
    MongoUri uri = MongoUri.parse("mongodb://a/?" + options);

    assertThat(uri.withSecrets(uri.streamMembers())).isEqualTo(uri.withSecrets());
  }
}
