package io.shardwatch.app.support;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Ends the process without waiting for its threads, and leaves no temporary directory behind. */
public final class Halt {
  /** A thread that still runs can add a file to a directory that is being deleted. */
  private static final int DELETE_ATTEMPTS = 10;

  private static final List<File> TEMPORARY = new ArrayList<>();

  private Halt() {}

  public static synchronized Path temporaryDirectory(String prefix) throws IOException {
    Path directory = Files.createTempDirectory(prefix);
    TEMPORARY.add(directory.toFile());
    return directory;
  }

  /** For a short step that would leave files behind if it were cut off. */
  static synchronized void holdOffDuring(Runnable step) {
    step.run();
  }

  /** The first caller's status counts, since it never gives the lock back. */
  @SuppressWarnings("SystemOut") // What other threads fail at from here on is no news.
  public static synchronized void now(int status) {
    System.err.close();
    for (File directory : TEMPORARY) {
      for (int i = 0; i < DELETE_ATTEMPTS && directory.exists(); i++) {
        FileUtils.deleteQuietly(directory);
      }
    }
    Runtime.getRuntime().halt(status);
  }
}
