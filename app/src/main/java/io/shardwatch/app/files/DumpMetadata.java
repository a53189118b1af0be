package io.shardwatch.app.files;

import io.shardwatch.connectors.stored.Definition;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/**
 * What {@code mongodump} writes beside a collection's documents.
 *
 * @param definition null where there is no such file
 * @param serverVersion empty where the dump does not say
 */
public record DumpMetadata(@Nullable Definition definition, String serverVersion) {
  private static final Pattern DUMPED = Pattern.compile("(?s)(.+)\\.bson(?:\\.gz)?");

  public static DumpMetadata beside(Path documents) {
    Matcher name = DUMPED.matcher(String.valueOf(documents.getFileName()));
    if (!name.matches()) {
      return new DumpMetadata(null, "");
    }
    // The prelude is in the folder of the database, or of the whole dump.
    return new DumpMetadata(
        read(
                documents.resolveSibling(name.group(1) + ".metadata.json"),
                file -> Definition.of(ConfigFields.documents(file, "indexes")))
            .orElse(null),
        Stream.of("prelude.json", "../prelude.json")
            .flatMap(
                prelude ->
                    read(
                        documents.resolveSibling(prelude),
                        file -> file.getString("ServerVersion", new BsonString("")).getValue())
                        .stream())
            .findFirst()
            .orElse(""));
  }

  private static <T> Optional<T> read(Path plain, Function<BsonDocument, T> meaning) {
    List<T> found = new ArrayList<>();
    Stream.of(plain, plain.resolveSibling(plain.getFileName() + ".gz"))
        .filter(Files::exists)
        .limit(1)
        .forEach(
            file ->
                DocumentFile.read(
                    file, Content.METADATA, document -> found.add(meaning.apply(document))));
    return found.stream().findFirst();
  }
}
