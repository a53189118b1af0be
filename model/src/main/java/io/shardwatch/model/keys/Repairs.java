package io.shardwatch.model.keys;

import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The keys that shardwatch suggests by itself, the mildest change first. */
final class Repairs {
  private static final int MAX_CARRIED_FIELDS = 3;

  private Repairs() {}

  /**
   * @param faulty the user's candidates that would raise an alert
   */
  static List<KeyPattern> of(CollectionEvidence collection, List<KeyPattern> faulty) {
    KeyPattern current = collection.currentKey();
    List<KeyPattern> repairs = new ArrayList<>();
    if (current == null) {
      faulty.forEach(key -> repairs.add(key.withHashedIdAfter(key.size())));
    } else {
      repairs.addAll(withCarriedField(collection, current.fields()));
      repairs.add(current.withHashedIdAfter(current.size()));
      repairs.add(current.withId());
      for (int field = current.size() - 1; field >= 0; field--) {
        repairs.add(new KeyPattern(current.fields(), field));
      }
      repairs.addAll(withCarriedField(collection, current.fields().subList(0, 1)));
      repairs.add(current.withHashedIdAfter(1));
    }
    repairs.addAll(withCarriedField(collection, List.of()));
    repairs.add(KeyPattern.HASHED_ID);
    return repairs;
  }

  /**
   * Some fields, then a hashed one that unique indexes or known filters show the writes to name.
   */
  private static List<KeyPattern> withCarriedField(
      CollectionEvidence collection, List<String> prefix) {
    Stream<String> unique =
        collection.uniqueIndexes().stream()
            .filter(
                fields ->
                    fields.size() > prefix.size()
                        && fields.subList(0, prefix.size()).equals(prefix))
            .map(fields -> fields.get(prefix.size()));
    return Stream.concat(unique, new WriteFilters(collection).carriedFields().stream())
        .filter(field -> !prefix.contains(field))
        .distinct()
        .limit(MAX_CARRIED_FIELDS)
        .map(
            field ->
                new KeyPattern(
                    Stream.concat(prefix.stream(), Stream.of(field)).toList(), prefix.size()))
        .toList();
  }
}
