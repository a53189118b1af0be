package io.shardwatch.app.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Labels;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads a YAML file that a person wrote, and says what is wrong with it. */
public final class YamlFile {
  private YamlFile() {}

  public interface Parser<T> {
    T parse(Reader text) throws IOException;
  }

  public static <T> T read(Path file, Parser<T> parser) {
    try (Reader text = TextFiles.open(file)) {
      return parser.parse(text);
    } catch (JsonProcessingException e) {
      throw new BadInputException(file + " is " + mistakeOf(e), e);
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
  }

  /** The parser's own words name Java classes, and quote lines that may hold a password. */
  private static String mistakeOf(JsonProcessingException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof MarkedYAMLException syntax) {
        return "not valid YAML near line "
            + (syntax.getProblemMark().getLine() + 1)
            + "; indent with spaces and not tabs, close each bracket, and quote a value that has"
            + " special characters";
      }
    }
    int line = failure.getLocation() == null ? 1 : failure.getLocation().getLineNr();
    return "not valid near line " + line + ": " + reasonOf(failure);
  }

  private static String reasonOf(JsonProcessingException failure) {
    if (failure.getCause() instanceof BadInputException refused) {
      return String.valueOf(refused.getMessage());
    } else if (failure instanceof UnrecognizedPropertyException unknown) {
      return "'%s' is none of %s"
          .formatted(
              unknown.getPropertyName(),
              unknown.getKnownPropertyIds().stream().map(String::valueOf).sorted().toList());
    } else if (failure instanceof MismatchedInputException mismatch) {
      return mismatch.getPath().stream()
              .map(JsonMappingException.Reference::getFieldName)
              .filter(Objects::nonNull)
              .reduce((outer, inner) -> inner)
              .map(name -> "'" + name + "'")
              .orElse("it")
          + " must hold "
          + formOf(mismatch.getTargetType());
    }
    return failure.getOriginalMessage().lines().findFirst().orElse("");
  }

  private static String formOf(@Nullable Class<?> type) {
    if (type != null && type.isEnum()) {
      return "one of "
          + Arrays.stream(type.getEnumConstants()).map(it -> Labels.of((Enum<?>) it)).toList();
    } else if (type == boolean.class) {
      return "true or false";
    } else if (type != null && (type.isPrimitive() || Number.class.isAssignableFrom(type))) {
      return "a number without a unit";
    } else if (type != null && List.class.isAssignableFrom(type)) {
      return "a list";
    }
    return type == String.class ? "one value" : "lines of the form 'name: value'";
  }
}
