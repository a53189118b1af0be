package io.shardwatch.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A page and its parameters. It is relative, so that the console also works under a proxy's path.
 */
public record Address(String page, Map<String, String> parameters) {

  public static Address ofCollection(String namespace) {
    return new Address("collection", Map.of("ns", namespace));
  }

  static Address ofSavedReview(String namespace, String id) {
    return ofCollection(namespace).with("saved", id);
  }

  /** Empty where it is not given. */
  public String get(String name) {
    return parameters.getOrDefault(name, "");
  }

  /** An empty value takes the parameter away. */
  public Address with(String name, String value) {
    Map<String, String> changed = new LinkedHashMap<>(parameters);
    changed.put(name, value);
    changed.values().removeIf(String::isEmpty);
    return new Address(page, changed);
  }

  public String href() {
    String query =
        parameters.entrySet().stream()
            .map(
                one ->
                    URLEncoder.encode(one.getKey(), UTF_8)
                        + '='
                        + URLEncoder.encode(one.getValue(), UTF_8))
            .collect(Collectors.joining("&"));
    return query.isEmpty() ? page : page + '?' + query;
  }
}
