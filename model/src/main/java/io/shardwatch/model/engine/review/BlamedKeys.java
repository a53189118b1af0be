package io.shardwatch.model.engine.review;

import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The places in a key that findings point at. Those under an earlier key have no place in it. */
final class BlamedKeys {

  private BlamedKeys() {}

  /** Whole values, before hashing. */
  static List<KeyValue> valuesIn(List<Finding> findings, KeyPattern key) {
    List<KeyValue> values = new ArrayList<>(sizesIn(findings, key).keySet());
    for (Finding finding : findings) {
      if (finding.symptom() instanceof Symptom.HotKey hot && hot.key().equals(key)) {
        values.add(hot.value());
      } else if (finding.symptom() instanceof Symptom.GrowingValue growing
          && growing.key().equals(key)) {
        values.add(growing.value());
      } else if (finding.cause() instanceof Cause.HeavyValue heavy && heavy.key().equals(key)) {
        values.add(heavy.value());
      }
    }
    return values.stream().filter(value -> value.size() == key.size()).toList();
  }

  /** Values of the first field, before hashing, where the key has more. */
  static List<KeyValue> tenantsIn(List<Finding> findings, KeyPattern key) {
    List<KeyValue> tenants = new ArrayList<>();
    for (Finding finding : key.size() > 1 ? findings : List.<Finding>of()) {
      if (finding.cause() instanceof Cause.HotTenant tenant && tenant.key().equals(key)) {
        tenants.add(tenant.value());
      } else if (finding.cause() instanceof Cause.HeavyValue heavy
          && heavy.key().size() == 1
          && heavy.key().sharedFields(key) == 1) {
        tenants.add(heavy.value());
      }
    }
    return tenants;
  }

  /** The stored bytes of the values that are too large. */
  static Map<KeyValue, Double> sizesIn(List<Finding> findings, KeyPattern key) {
    Map<KeyValue, Double> sizes = new HashMap<>();
    for (Finding finding : findings) {
      if (finding.symptom() instanceof Symptom.LargeValue large && large.key().equals(key)) {
        sizes.put(large.value(), large.bytes());
      }
    }
    return sizes;
  }

  static Optional<Edge> edgeIn(List<Finding> findings, KeyPattern key) {
    for (Finding finding : findings) {
      if (finding.symptom() instanceof Symptom.MovingEdge moving && moving.key().equals(key)) {
        return Optional.of(moving.edge());
      }
      if (finding.cause() instanceof Cause.KeyEdge moving && moving.key().equals(key)) {
        return Optional.of(moving.edge());
      }
    }
    return Optional.empty();
  }
}
