package io.shardwatch.benchmarks.speed;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs each part in a process of its own, so that none inherits another's cluster or heap. */
@Command(
    name = "speed",
    description = "Speed and memory, each beside its baseline.",
    exitCodeOnExecutionException = Speed.FAILED)
public final class Speed implements Callable<Integer> {
  static final int FAILED = 3;
  private static final int MISSED = 1;

  enum Part {
    THROUGHPUT,
    GROWTH,
    BYTES,
    SCALE,
    MONTH,
    REPLAY,
    SEARCH,
    COMMANDS,
    IDLE,
    CONNECTOR,
    CLUSTER,
    REVIEW,
    SECONDARIES,
    SERVERS
  }

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(
      names = "--rounds",
      defaultValue = "3",
      description = "How often each side of a ratio runs. A target must be met in each round.")
  private int rounds;

  @Option(
      names = "--beside",
      paramLabel = "LAUNCHER",
      description = "Another checkout's ./shardwatch, which some parts then also measure.")
  private @Nullable Path beside;

  @Option(names = "--samples", description = "Old query samples for SERVERS. A week has 3000000.")
  private int samples;

  @Option(names = "--rows-to", hidden = true, description = "Runs one part in this process.")
  private @Nullable Path rowsTo;

  @Spec private CommandSpec command;

  @Override
  public Integer call() throws Exception {
    if (rowsTo != null) {
      List<Figure> figures = measure(parts.iterator().next());
      Files.write(rowsTo, figures.stream().map(Figure::row).toList());
      return figures.stream().allMatch(Figure::isMet) ? 0 : MISSED;
    }
    List<String> table =
        new ArrayList<>(List.of("| Figure | Measured | Target | |", "|---|---|---|---|"));
    int worst = 0;
    for (Part part : EnumSet.copyOf(parts)) {
      Path file = Files.createTempFile("shardwatch-speed", ".md");
      int status = inAProcessOfItsOwn(part, file);
      List<String> rows = Files.readAllLines(file);
      Files.delete(file);
      rows.forEach(command.commandLine().getErr()::println);
      table.addAll(
          rows.isEmpty() ? List.of("| " + part + " | See its error above | | **failed** |") : rows);
      worst = Math.max(worst, rows.isEmpty() ? FAILED : status);
    }
    table.forEach(command.commandLine().getOut()::println);
    return worst;
  }

  private int inAProcessOfItsOwn(Part part, Path rows) throws Exception {
    List<String> java = new ArrayList<>();
    java.add(ProcessHandle.current().info().command().orElseThrow());
    java.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    java.addAll(
        List.of(
            "-cp", System.getProperty("java.class.path"), "io.shardwatch.benchmarks.Benchmarks"));
    java.addAll(List.of("speed", "--only=" + part, "--rounds=" + rounds, "--rows-to=" + rows));
    java.add("--samples=" + samples);
    if (beside != null) {
      java.add("--beside=" + beside.toAbsolutePath());
    }
    return new ProcessBuilder(java).inheritIO().start().waitFor();
  }

  private List<Figure> measure(Part part) throws Exception {
    try (var bench = new Bench(command.commandLine().getErr())) {
      return switch (part) {
        case THROUGHPUT -> Throughput.measure(bench, rounds, beside);
        case GROWTH -> TenTimes.measure(bench, rounds);
        case BYTES -> TopicBytes.measure(bench, rounds);
        case SCALE -> LargeCluster.measure(bench, rounds, beside);
        case MONTH -> SteadyMonth.measure();
        case REPLAY -> ManyCollections.measure(bench, rounds);
        case SEARCH -> new KeySearchTime(bench).measure(rounds, beside);
        case COMMANDS -> CommandTimes.measure(bench);
        case IDLE -> IdleMemory.measure(bench);
        case CONNECTOR -> new ConnectorCeiling(bench).measure(rounds);
        case CLUSTER -> new Watching(bench).measure(rounds);
        case REVIEW -> new KeyAnalysis(bench).measure(rounds);
        case SECONDARIES -> new PrimaryCost(bench).measure();
        case SERVERS -> new ServerWork(bench, samples).measure(rounds, beside);
      };
    }
  }
}
