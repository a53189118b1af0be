package io.shardwatch.benchmarks.speed;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "speed", description = "Speed and memory, each beside its baseline.")
public final class Speed implements Callable<Integer> {
  enum Part {
    THROUGHPUT,
    GROWTH,
    BYTES,
    SCALE,
    REPLAY,
    IDLE,
    CONNECTOR,
    CLUSTER,
    REVIEW,
    /** Last, since it leaves the shared cluster with secondaries. */
    SECONDARIES
  }

  @Option(
      names = "--only",
      split = ",",
      defaultValue =
          "THROUGHPUT,GROWTH,BYTES,SCALE,REPLAY,IDLE,CONNECTOR,CLUSTER,REVIEW,SECONDARIES",
      description = "The parts to run.")
  private Set<Part> parts;

  @Option(
      names = "--rounds",
      defaultValue = "3",
      description = "How often each side of a ratio runs. The median counts.")
  private int rounds;

  @Spec private CommandSpec command;

  @Override
  public Integer call() throws Exception {
    List<Figure> figures = new ArrayList<>();
    for (Part part : EnumSet.copyOf(parts)) {
      try (var bench = new Bench(command.commandLine().getErr())) {
        List<Figure> found =
            switch (part) {
              case THROUGHPUT -> Throughput.measure(bench, rounds);
              case GROWTH -> TenTimes.measure(bench, rounds);
              case BYTES -> TopicBytes.measure(bench);
              case SCALE -> LargeCluster.measure(bench);
              case REPLAY -> ManyCollections.measure(bench, rounds);
              case IDLE -> IdleMemory.measure(bench);
              case CONNECTOR -> new ConnectorCeiling(bench).measure(rounds);
              case SECONDARIES -> new PrimaryCost(bench).measure(rounds);
              case CLUSTER -> new Watching(bench).measure(rounds);
              case REVIEW -> new KeyAnalysis(bench).measure(rounds);
            };
        found.forEach(figure -> bench.note(figure.row()));
        figures.addAll(found);
      }
    }
    PrintWriter out = command.commandLine().getOut();
    out.println("| Figure | Measured | Target | |\n|---|---|---|---|");
    figures.forEach(figure -> out.println(figure.row()));
    return figures.stream().allMatch(Figure::met) ? 0 : 1;
  }
}
