package io.shardwatch.explain;

import io.shardwatch.model.Figures;
import io.shardwatch.model.keys.Check;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Names a check of a key, and says what it found. */
record CheckText(Check check) {
  String name() {
    return switch (check.topic()) {
      case SUPPORTING_INDEX -> "Supporting index";
      case UNIQUE_INDEXES -> "Unique indexes";
      case ARRAYS -> "Arrays";
      case MISSING_FIELDS -> "Missing fields";
      case HASHED_FRACTIONS -> "Floats under a hash";
      case KEY_UPDATES -> "Key updates";
      case WRITE_FILTERS -> "Writes without the key";
      case UNSEEN_FIELD -> "Values of the new field";
      case COLLATION -> "Default collation";
      case ZONES -> "Zones";
    };
  }

  String detail() {
    return switch (check.topic()) {
      case SUPPORTING_INDEX ->
          either("One exists.", "The indexes are not known.", "One must be built first.");
      case UNIQUE_INDEXES ->
          either(
              "None is in the way.",
              "The indexes are not known.",
              cases(
                  found ->
                      "The unique index on "
                          + String.join(", ", found.fields())
                          + " does not start with the key's fields."));
      case ARRAYS -> byField("is an array in", ", and a shard key cannot hold one");
      case MISSING_FIELDS -> byField("is missing or null in", ", which all share one value");
      case HASHED_FRACTIONS -> byField("has a fraction in", ", which hashing drops");
      case KEY_UPDATES -> keyUpdates();
      case WRITE_FILTERS ->
          either(
              "Every known filter of a write has it.",
              "The filters of updates and deletes are not known, or too varied to keep.",
              cases(
                  found ->
                      Figures.percent(found.share())
                          + " of the known filters are writes without "
                          + String.join(" or ", found.fields())
                          + (check.result() == Check.Result.BLOCKS
                              ? ", which this key would break or scatter."
                              : ", which this key would scatter, or break if they are an updateMany"
                                  + " that upserts.")));
      case UNSEEN_FIELD ->
          cases(
              found ->
                  "No write has shown "
                      + names(found)
                      + ", but "
                      + (check.result() == Check.Result.OK
                          ? "a unique index gives each document its own key."
                          : "nearly each sampled document has its own value. Give the key to --key"
                              + " to be sure."));
      case COLLATION ->
          "A filter on a hashed field names one shard only if it asks for the simple collation"
              + (check.result() == Check.Result.BLOCKS
                  ? ", and known writes fail without one shard."
                  : ".");
      case ZONES ->
          either(
              "They carry over.",
              "",
              "The key does not start with the fields that the zones divide.");
    };
  }

  private String either(String ok, String notChecked, String otherwise) {
    return switch (check.result()) {
      case OK -> ok;
      case NOT_CHECKED -> notChecked;
      case WARNING, BLOCKS -> otherwise;
    };
  }

  private String byField(String verb, String consequence) {
    return either(
        "None seen.",
        cases(
            unseen ->
                "The values of " + names(unseen) + " are not tracked. Give the key to --key."),
        cases(
            found ->
                found.fields().get(0)
                    + ' '
                    + verb
                    + ' '
                    + (found.count() == 0
                        ? "stored documents"
                        : Figures.plural(found.count(), "write")
                            + " ("
                            + Figures.percent(found.share())
                            + ')')
                    + consequence
                    + '.'));
  }

  private String keyUpdates() {
    return either(
        "None seen.",
        cases(
            unseen ->
                "Neither the change stream nor the known updates show whether updates change "
                    + names(unseen)
                    + '.'),
        cases(
                found ->
                    found.count() == 0
                        ? "A known update sets or removes " + names(found) + '.'
                        : names(found)
                            + " is changed by "
                            + Figures.plural(found.count(), "write")
                            + '.')
            + ' '
            + RiskText.KEY_UPDATES);
  }

  private static String names(Check.Case found) {
    return String.join(" and ", found.fields());
  }

  private String cases(Function<Check.Case, String> sentence) {
    return check.cases().stream().map(sentence).collect(Collectors.joining(" "));
  }
}
