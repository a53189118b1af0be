package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.commands.CapacityCommand;
import io.shardwatch.app.commands.CheckCommand;
import io.shardwatch.app.commands.ConnectorConfigCommand;
import io.shardwatch.app.commands.DemoCommand;
import io.shardwatch.app.commands.MuteCommand;
import io.shardwatch.app.commands.PlanCommand;
import io.shardwatch.app.commands.RecordCommand;
import io.shardwatch.app.commands.ReplayCommand;
import io.shardwatch.app.commands.ReviewCommand;
import io.shardwatch.app.commands.RunCommand;
import io.shardwatch.app.commands.WatchCommand;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.query.NotFound;
import io.shardwatch.app.settings.Settings;
import io.shardwatch.app.support.Failure;
import io.shardwatch.app.support.StopSignal;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Parses the command line, runs the command, and turns any failure into one line. */
@Command(
    name = "shardwatch",
    description = "Warns before a MongoDB shard gets hot.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    showDefaultValues = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    subcommands = {
      CheckCommand.class,
      DemoCommand.class,
      WatchCommand.class,
      RunCommand.class,
      ConnectorConfigCommand.class,
      RecordCommand.class,
      ReplayCommand.class,
      ReviewCommand.class,
      PlanCommand.class,
      CapacityCommand.class,
      MuteCommand.class
    })
public final class Main {
  private static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;

  private Main() {}

  public static void main(String[] args) {
    StopSignal.listen();
    var out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
    var err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    StopSignal.exit(run(List.of(args), System.getenv(), out, err));
  }

  /** Returns the exit status. */
  public static int run(
      List<String> args, Map<String, String> environment, PrintWriter out, PrintWriter err) {
    try {
      if (args.isEmpty()) {
        commandLine().usage(err);
        return WRONG_USAGE;
      }
      CommandLine commandLine = commandLine().setOut(out).setErr(err);
      var parsed =
          commandLine.parseArgs(
              Settings.complete(args, environment, Main::commandLine).toArray(String[]::new));
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ParameterException e) {
      return report(
          err,
          e.getMessage()
              + " (see '"
              + e.getCommandLine().getCommandSpec().qualifiedName()
              + " --help')",
          WRONG_USAGE);
    } catch (CommandLine.ExecutionException e) {
      return report(err, requireNonNullElse(e.getCause(), e));
    } catch (BadInputException | Error e) {
      return report(err, e);
    } finally {
      out.flush();
    }
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, explained(Durations::parse))
        .registerConverter(NamespaceGlob.class, explained(NamespaceGlob::parse))
        .registerConverter(Topics.class, explained(Topics::new));
  }

  private static <T> CommandLine.ITypeConverter<T> explained(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (BadInputException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    };
  }

  private static int report(PrintWriter err, Throwable failure) {
    if (failure instanceof BadInputException
        || failure instanceof Failure
        || failure instanceof NotFound) {
      return report(
          err,
          String.valueOf(failure.getMessage()),
          failure instanceof BadInputException ? WRONG_USAGE : FAILED);
    }
    LoggerFactory.getLogger(Main.class).debug("Unexpected failure", failure);
    return report(
        err,
        "unexpected failure: " + Failure.rootCause(failure) + "; --verbose shows more",
        FAILED);
  }

  private static int report(PrintWriter err, String message, int status) {
    err.println(
        "shardwatch: "
            + ShellSyntax.printable(
                MongoUri.hidePasswords(message).replaceAll("\\s*\\R\\s*", " ")));
    return status;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "shardwatch "
            + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
