package io.shardwatch.model.mongo.event;

import io.shardwatch.model.ClusterTime;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Resume tokens are hex: {@code 82}, eight digits of seconds, eight of increment, then the rest.
 */
public final class ResumeTokens {
  private static final int SECONDS_AT = 2;
  private static final int INCREMENT_AT = 10;
  private static final int TIME_DIGITS = 18;

  /** Allows for the backslashes that JsonConverter puts before each quote. */
  private static final Pattern IN_JSON =
      Pattern.compile("_data\\\\?\"\\s*:\\s*\\\\?\"(82\\p{XDigit}{16})");

  private ResumeTokens() {}

  /** Only tokens of this shape are known to sort in stream order. */
  static boolean isOrdered(String data) {
    return data.length() >= TIME_DIGITS && data.startsWith("82");
  }

  /** The time of the token in a heartbeat's key. */
  public static Optional<ClusterTime> timeIn(String json) {
    Matcher token = IN_JSON.matcher(json);
    return token.find() ? Optional.of(timeOf(token.group(1))) : Optional.empty();
  }

  /** The time of a write's token; the beginning of time if its digits are not hex. */
  public static ClusterTime timeOf(String token) {
    try {
      return ClusterTime.of(
          HexFormat.fromHexDigitsToLong(token, SECONDS_AT, INCREMENT_AT),
          HexFormat.fromHexDigitsToLong(token, INCREMENT_AT, TIME_DIGITS));
    } catch (IllegalArgumentException notHex) {
      return ClusterTime.BEGINNING;
    }
  }

  /** The key of a heartbeat of that time. */
  public static String heartbeatKey(ClusterTime time) {
    return "{\"_data\": \"" + at(time) + "\"}";
  }

  /** Sorts before every token of that time. */
  public static String at(ClusterTime time) {
    return "82" + HexFormat.of().withUpperCase().toHexDigits(time.toTimestamp().getValue());
  }
}
