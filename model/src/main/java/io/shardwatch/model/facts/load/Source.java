package io.shardwatch.model.facts.load;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.TypedDocument;
import java.util.HexFormat;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Someone whose load is followed on its own: a tenant or a collection. A tenant is a value of the
 * first field of a shard key, in all the collections whose key starts with that field.
 *
 * @param name a tenant's field, a collection's namespace, or the name of a recorded series
 * @param value null but for a tenant
 */
public record Source(String name, @Nullable KeyValue value) {
  public static Source named(String name) {
    return new Source(name, null);
  }

  /** A tenant as shardwatch prints it, such as {@code {tenantId: 7}}. */
  public static Source parse(String text) {
    String advice =
        text
            + " is not a tenant: write its field and its value, like '{tenantId: 7}' or '{org:"
            + " \"acme\"}'";
    BsonDocument tenant = TypedDocument.parse(text, advice);
    if (tenant.size() != 1 || KeyValue.ofBound(tenant).equals(KeyValue.LOWEST)) {
      throw new BadInputException(advice);
    }
    return new Source(tenant.getFirstKey(), KeyValue.ofBound(tenant));
  }

  public boolean isTenant() {
    return value != null;
  }

  /** Tells it from all others, without showing a key value. */
  public String id() {
    return value == null
        ? name
        : HexFormat.of()
            .toHexDigits(Fingerprints.combine(Fingerprints.of(name), value.fingerprint()));
  }
}
