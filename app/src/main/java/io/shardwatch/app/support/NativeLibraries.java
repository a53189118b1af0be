package io.shardwatch.app.support;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.io.FileUtils;
import org.rocksdb.NativeLibraryLoader;
import org.slf4j.LoggerFactory;

/**
 * Loads the native libraries, and deletes the files that they unpack. Left to themselves, they
 * delete those only at Java's own exit, which a halt or a kill skips.
 */
public final class NativeLibraries {
  private NativeLibraries() {}

  public static void load() {
    Halt.holdOffDuring(
        () -> {
          try {
            unpackAndDelete();
          } catch (IOException | ClassNotFoundException | RuntimeException | Error e) {
            LoggerFactory.getLogger(NativeLibraries.class).debug("A library did not load", e);
          }
        });
  }

  private static void unpackAndDelete() throws IOException, ClassNotFoundException {
    File own = Files.createTempDirectory("shardwatch-native").toFile();
    List<File> ofOthers = lz4Files();
    try {
      NativeLibraryLoader.getInstance().loadLibrary(own.toString());
      LZ4Factory.fastestInstance();
      Class.forName("com.github.luben.zstd.Zstd");
      System.setProperty("org.xerial.snappy.tempdir", own.toString());
      Class.forName("org.xerial.snappy.Snappy");
    } finally {
      FileUtils.deleteQuietly(own);
      lz4Files().stream().filter(file -> !ofOthers.contains(file)).forEach(File::delete);
    }
  }

  /** lz4 cannot be told where to unpack. */
  private static List<File> lz4Files() {
    File[] files =
        FileUtils.getTempDirectory().listFiles((in, name) -> name.startsWith("liblz4-java-"));
    return files == null ? List.of() : List.of(files);
  }
}
