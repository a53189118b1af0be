package io.shardwatch.model;

import java.util.regex.Pattern;

/** The names of one monitored cluster's topics. */
public record Topics(String cluster) {
  private static final Pattern VALID_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

  /** Keeps a topic's name under Kafka's 249 characters. */
  private static final int MAX_PART_LENGTH = 100;

  public Topics {
    if (!VALID_NAME.matcher(cluster).matches()) {
      throw new BadInputException(
          "the cluster name goes into topic names, so use up to 64 letters, digits, - and _");
    }
  }

  /** Also the consumer group, and the start of every topic name. */
  public String applicationId() {
    return "shardwatch." + cluster;
  }

  public String changes() {
    return applicationId() + ".changes";
  }

  public String catalog() {
    return applicationId() + ".catalog";
  }

  public String samples() {
    return samplesBeside(catalog());
  }

  /** The samples topic of the cluster that has this catalog topic. */
  public static String samplesBeside(String catalog) {
    return beside(catalog, "samples");
  }

  public String load() {
    return loadBeside(catalog());
  }

  public static String loadBeside(String catalog) {
    return beside(catalog, "load");
  }

  private static String beside(String catalog, String name) {
    return catalog.substring(0, catalog.lastIndexOf('.') + 1) + name;
  }

  public String summaries() {
    return applicationId() + ".summaries";
  }

  public String alerts() {
    return applicationId() + ".alerts";
  }

  public String deadLetters() {
    return applicationId() + ".dead-letters";
  }

  /** Narrows a user's pattern, so that it can match none of any monitor's own output. */
  public static Pattern inputsMatching(String regex) {
    return Pattern.compile(
        "(?!shardwatch\\.[\\w-]+(?:\\.catalog|\\.samples|\\.load|\\.summaries|\\.alerts|\\.dead-letters|-changelog)$|__consumer_offsets$|__transaction_state$)(?:"
            + regex
            + ")");
  }

  /** The topic of a connector that watches one database, or some collections. */
  public String changesOf(String name) {
    String safe =
        name.substring(0, Math.min(name.length(), MAX_PART_LENGTH))
            .replaceAll("[^A-Za-z0-9_-]", "_");
    return changes()
        + '.'
        + safe
        + (safe.equals(name) ? "" : "-" + Integer.toHexString(name.hashCode()));
  }

  public Pattern allChanges() {
    return Pattern.compile(Pattern.quote(changes()) + "(\\..+)?");
  }
}
