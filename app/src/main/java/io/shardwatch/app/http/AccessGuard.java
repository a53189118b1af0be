package io.shardwatch.app.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.security.BasicAuthCredentials;
import java.net.URI;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps key values from other machines, and from web pages that rebind a name to loopback. */
record AccessGuard(HttpServer.Address address) implements Handler {
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)])(:\\d+)?");
  private static final Pattern WITHOUT_KEY_VALUES =
      Pattern.compile("/runbook|/health(/\\w+)?|/assets(/uplot/dist)?/[\\w-]+(\\.\\w+)+");
  private static final String BEARER = "Bearer ";

  @Override
  public void handle(Context context) {
    context.header("X-Content-Type-Options", "nosniff");
    boolean loopback = address.bind().isLoopbackAddress();
    if (loopback && !isOwnName(requireNonNullElse(context.header("Host"), "localhost"))) {
      throw new ForbiddenResponse(
          "shardwatch listens on loopback, and answers only to localhost and loopback addresses");
    }
    if (context.method().equals(HandlerType.POST) && isFromAnotherSite(context)) {
      throw new ForbiddenResponse("a form is taken only from shardwatch's own pages");
    }
    String token = address.token();
    if (!showsKeyValues(context.path()) || (loopback && token == null)) {
      return;
    }
    if (token == null) {
      throw new ForbiddenResponse(
          "this shows key values, so beyond loopback it needs shardwatch to be started with a"
              + " --token");
    }
    // A header is read as Latin-1, whether the client wrote it in that or in UTF-8.
    if (Stream.of(UTF_8, ISO_8859_1)
        .filter(charset -> charset.newEncoder().canEncode(presented(context)))
        .noneMatch(
            charset ->
                MessageDigest.isEqual(
                    token.getBytes(UTF_8), presented(context).getBytes(charset)))) {
      context.header("WWW-Authenticate", "Basic realm=\"shardwatch\", charset=\"UTF-8\"");
      throw new UnauthorizedResponse(
          "reload, and give the monitor's token as the password with any user name. A program sends"
              + " it as 'Authorization: Bearer'");
    }
  }

  /** A proxy on this machine passes on the external name, which is only safe behind the token. */
  private boolean isOwnName(String host) {
    URI external = address.external();
    return LOOPBACK_HOST.matcher(host).matches()
        || (external != null
            && address.token() != null
            && host.equalsIgnoreCase(external.getAuthority()));
  }

  /** A browser sends another site's form with the password that it has remembered for this one. */
  private boolean isFromAnotherSite(Context context) {
    String site = context.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin");
    }
    // Over plain HTTP, a browser names only the origin.
    String origin = context.header("Origin");
    URI external = address.external();
    return origin != null
        && !origin.endsWith("://" + context.header("Host"))
        && (external == null || !origin.endsWith("://" + external.getAuthority()));
  }

  private boolean showsKeyValues(String path) {
    return path.equals("/metrics")
        ? address.keyValuesInMetrics()
        : !WITHOUT_KEY_VALUES.matcher(path).matches();
  }

  private static String presented(Context context) {
    String header = requireNonNullElse(context.header("Authorization"), "");
    if (header.startsWith(BEARER)) {
      return header.substring(BEARER.length());
    }
    try {
      BasicAuthCredentials basic = context.basicAuthCredentials();
      return basic == null ? "" : basic.getPassword();
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      return "";
    }
  }
}
