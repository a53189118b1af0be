package io.shardwatch.app.files;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rates of a shard, or of a part of its load.
 *
 * @param part empty for the whole shard
 * @param rates one for each time of the file; NaN where it is not known
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and a file can have millions.
record RateColumn(String shard, String part, double[] rates) {
  static final String HOST = "[^/,\\s]+:\\d{4,5}";

  /** Grafana's name for a series without a legend. */
  private static final Pattern ONE_LABEL = Pattern.compile("^\\{\\w+=\"([^\"]+)\"}$");

  /** As in "rs0 (ops/s)", whose slash starts no part. */
  private static final Pattern UNIT =
      Pattern.compile(
          "(?i)(?:[ (\\[]+\\w*|^ops|^writes)/(?:s|sec|second|(?<minute>m|min|minute))[)\\]]?$");

  /** MongoDB writes a shard as rs0/host:27018,host:27018. */
  private static final Pattern NAME =
      Pattern.compile(
          "(?<shard>[^/{]+)(?:/" + HOST + "(?:," + HOST + "){0,49})?(?:/(?<part>[^/].*))?");

  /** Without rates so far. */
  static RateColumn named(String header) {
    String label = ONE_LABEL.matcher(header).replaceFirst("$1");
    Matcher name = NAME.matcher(UNIT.matcher(label).replaceFirst(""));
    if (!name.matches()) {
      return new RateColumn(label, "", new double[0]);
    }
    String part = requireNonNullElse(name.group("part"), "");
    return new RateColumn(name.group("shard").strip(), part.strip(), new double[0]);
  }

  static boolean isPerMinute(String header) {
    Matcher unit = UNIT.matcher(header);
    return unit.find() && unit.group("minute") != null;
  }

  /** An empty cell counts as 0, unless every part's is empty. */
  static RateColumn sumOf(List<RateColumn> parts) {
    double[] sums = parts.get(0).rates.clone();
    for (RateColumn part : parts.subList(1, parts.size())) {
      for (int i = 0; i < sums.length; i++) {
        if (!Double.isNaN(part.rates[i])) {
          sums[i] = part.rates[i] + (Double.isNaN(sums[i]) ? 0 : sums[i]);
        }
      }
    }
    return new RateColumn(parts.get(0).shard, "", sums);
  }

  RateColumn with(double[] others) {
    return new RateColumn(shard, part, others);
  }

  /** The times at which it has a rate. */
  BitSet known() {
    var known = new BitSet();
    for (int i = 0; i < rates.length; i++) {
      known.set(i, !Double.isNaN(rates[i]));
    }
    return known;
  }

  double mean() {
    return Arrays.stream(rates).filter(rate -> !Double.isNaN(rate)).average().orElse(0);
  }

  boolean isPart() {
    return !part.isEmpty();
  }

  String name() {
    return isPart() ? shard + '/' + part : shard;
  }

  /** A tenant may well be called max. */
  boolean isSummary() {
    return RateTable.SUMMARY.matcher(shard).matches() || part.equalsIgnoreCase("total");
  }
}
