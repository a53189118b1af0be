package io.shardwatch.app.support;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.core.joran.spi.JoranException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the libraries' logs out of the terminal, unless asked for. */
public final class Logs {
  private static final String FILE = "shardwatch.log";

  private Logs() {}

  /** Adds a bounded log file for the libraries' warnings. */
  static void alsoToFileIn(Path directory) {
    LoggerContext context = context();
    context.putProperty("logFile", directory.resolve(FILE).toString());
    var configurator = new JoranConfigurator();
    configurator.setContext(context);
    try {
      configurator.doConfigure(requireNonNull(Logs.class.getResource("/logback-file.xml")));
    } catch (JoranException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void verbose() {
    LoggerContext context = context();
    var own = context.getLogger("io.shardwatch");
    var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    if (own.getLevel().equals(Level.DEBUG)) {
      return;
    }
    root.addAppender(own.getAppender("stderr"));
    root.setLevel(Level.INFO);
    own.detachAppender("stderr");
    own.setLevel(Level.DEBUG);
  }

  private static LoggerContext context() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }
}
