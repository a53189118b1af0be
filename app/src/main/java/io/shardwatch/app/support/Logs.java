package io.shardwatch.app.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.joran.spi.JoranException;
import io.shardwatch.explain.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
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

  /** Makes each line on standard error a JSON object. */
  public static void asJson() {
    var layout =
        new LayoutBase<ILoggingEvent>() {
          @Override
          public String doLayout(ILoggingEvent event) {
            String cause =
                event.getThrowableProxy() == null
                    ? ""
                    : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy());
            return line(
                    event.getInstant(),
                    event.getLevel().toString().toLowerCase(Locale.ROOT),
                    event.getFormattedMessage() + cause)
                + '\n';
          }
        };
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setLayout(layout);
    encoder.setCharset(UTF_8);
    for (String name : List.of("io.shardwatch", Logger.ROOT_LOGGER_NAME)) {
      if (context().getLogger(name).getAppender("stderr")
          instanceof ConsoleAppender<ILoggingEvent> console) {
        console.setEncoder(encoder);
      }
    }
  }

  /** As JSON. */
  public static String line(Instant at, String level, String message) {
    return Json.object()
        .put("at", at.truncatedTo(ChronoUnit.SECONDS).toString())
        .put("level", level)
        .put("message", message)
        .toString();
  }

  private static LoggerContext context() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }
}
