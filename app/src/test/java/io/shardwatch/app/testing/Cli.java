package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.shardwatch.app.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** One run of a command that ends by itself, in this process. */
public record Cli(int status, String out, String err) {
  public static final Path ROOT = Path.of(System.getProperty("project.root"));
  public static final ObjectMapper JSON = new ObjectMapper();

  public static Cli run(Object... args) {
    return runWith(Map.of(), args);
  }

  public static Cli runWith(Map<String, String> environment, Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.run(
            Stream.of(args).map(String::valueOf).toList(),
            environment,
            new PrintWriter(out),
            new PrintWriter(err));
    return new Cli(status, out.toString(), err.toString());
  }

  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public JsonNode json() {
    assertThat(status).as(err).isZero();
    return parse(out);
  }

  /** Checks that the command printed one line and nothing else, and returns it. */
  public String refusal(int expectedStatus) {
    assertThat(err.lines()).singleElement().asString().startsWith("shardwatch: ");
    assertThat(out).isEmpty();
    assertThat(status).as(err).isEqualTo(expectedStatus);
    return err;
  }
}
