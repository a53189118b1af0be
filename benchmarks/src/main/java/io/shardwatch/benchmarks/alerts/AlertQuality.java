package io.shardwatch.benchmarks.alerts;

import io.shardwatch.benchmarks.referee.Claim;
import io.shardwatch.benchmarks.referee.Referee;
import io.shardwatch.benchmarks.referee.Rulings;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Slices;
import io.shardwatch.simulation.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "alerts",
    description =
        "Alert quality on real rates and simulated workloads, beside rules that PromQL can"
            + " express.")
public final class AlertQuality implements Callable<Integer> {
  private enum Part {
    REAL,
    SIMULATED,
    CAPACITY,
    HISTORIES
  }

  /** A run of this many simulated writes, or slices for each shard, costs about a second. */
  private static final double WRITES_PER_UNIT = 400_000;

  private static final int TENANT_CLUSTERS = 12;

  private static final double SHARD_SLICES_PER_UNIT = 150_000;

  @Option(
      names = "--scenarios",
      defaultValue = "benchmarks/scenarios",
      description = "The directory of scenario files.")
  private Path directory;

  @Option(
      names = "--rates",
      defaultValue = "testdata/rates",
      description = "The directory of public series.")
  private Path rates;

  @Option(
      names = "--parts",
      split = ",",
      defaultValue = "real,simulated,capacity,histories",
      description = "Which to run.")
  private Set<Part> parts;

  @Option(
      names = "--ramps",
      defaultValue = "1",
      description = "Dozens of ramps on each cluster of real rates.")
  private int ramps;

  @Option(
      names = "--only",
      defaultValue = ".*",
      description = "The scenarios and columns of real rates to run, as a regular expression.")
  private Pattern only;

  @Option(
      names = "--shards",
      split = ",",
      defaultValue = "2,4,40",
      description = "The cluster sizes.")
  private List<Integer> sizes;

  @Option(
      names = "--seeds",
      defaultValue = "20",
      description = "Seeds for each scenario and size. Costly ones get fewer, down to one.")
  private int seeds;

  @Option(
      names = "--histories",
      defaultValue = "1000",
      description = "Random histories for the referee.")
  private int histories;

  @Option(names = "--first-seed", defaultValue = "1", description = "Where the seeds start.")
  private long firstSeed;

  @Option(names = "--list-false", description = "Also print each false warning.")
  private boolean listFalse;

  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException {
    if (parts.contains(Part.REAL)) {
      onRealRates();
    }
    if (parts.contains(Part.SIMULATED)) {
      onScenarios();
    }
    if (parts.contains(Part.CAPACITY)) {
      onGrowth();
    }
    return parts.contains(Part.HISTORIES) && !onHistories() ? 1 : 0;
  }

  private void onGrowth() {
    List<double[]> shapes = GrowthRun.shapes(rates);
    var table = new Table(command.commandLine().getOut());
    table.header(
        "Growth", "Runs", "With a date", "Within 20% of the time to go", "Inside its range");
    for (GrowthRun.Course course : GrowthRun.Course.values()) {
      List<GrowthRun> runs =
          LongStream.range(firstSeed, firstSeed + 5L * seeds)
              .parallel()
              .mapToObj(seed -> GrowthRun.of(shapes, course, seed))
              .toList();
      Stream<Predicate<GrowthRun>> tests =
          Stream.of(
              run -> run.expected() != null,
              GrowthRun::isWithinAFifth,
              GrowthRun::isInsideItsRange);
      table.row(
          Stream.concat(
              Stream.of(Labels.of(course), "" + runs.size()),
              tests.map(
                  test ->
                      Table.percent((double) runs.stream().filter(test).count() / runs.size()))));
    }
  }

  /** Says whether every claim was true. */
  private boolean onHistories() {
    Rulings rulings =
        Referee.onHistories(
            firstSeed,
            histories,
            played -> {
              if (played % 25 == 0) {
                command.commandLine().getErr().println("Played " + played + " of " + histories);
              }
            });
    var table = new Table(command.commandLine().getOut());
    rulings
        .falseClaims()
        .forEach(
            wrong -> table.out().println(Labels.of(wrong.claim()) + ": " + wrong.description()));
    table.header("Claim", "Times checked", "Histories in which it was false");
    for (Claim claim : Claim.values()) {
      long wrong = rulings.falseClaims().stream().filter(found -> found.claim() == claim).count();
      table.row(Stream.of(Labels.of(claim), "" + rulings.checked(claim), "" + wrong));
    }
    return rulings.falseClaims().isEmpty();
  }

  private void onRealRates() {
    Map<String, Supplier<RateScores>> all = new LinkedHashMap<>();
    for (List<String> files :
        List.of(List.of("huawei-1", "huawei-3"), List.of("huawei-1"), List.of("huawei-3"))) {
      String title = files.size() == 1 ? files.get(0) : "both";
      Supplier<List<RateCluster>> clusters =
          () -> RateClusters.ofTenants(rates, files, TENANT_CLUSTERS, firstSeed);
      all.put(title + " by tenant", () -> RateScores.of(clusters.get(), true, firstSeed, ramps));
      all.put(title + " by shard", () -> RateScores.of(clusters.get(), false, firstSeed, ramps));
    }
    all.put(
        "applications, early tweets",
        () -> RateScores.of(RateClusters.totalsTunedOn(rates), false, firstSeed, ramps));
    all.put(
        "shop, late tweets",
        () -> RateScores.of(RateClusters.totalsHeldOut(rates), false, firstSeed, ramps));
    Map<String, RateScores> columns = new LinkedHashMap<>();
    all.keySet().removeIf(only.asMatchPredicate().negate());
    all.forEach((title, scores) -> columns.put(title, scores.get()));
    var report = new RateReport(columns, new Table(command.commandLine().getOut()));
    if (listFalse) {
      report.printFalseWarnings();
    }
    report.printSummary();
  }

  private void onScenarios() throws IOException {
    List<Case> cases =
        Case.readAll(directory).stream()
            .filter(test -> only.matcher(test.name()).matches())
            .toList();
    var report = new Report(run(cases, sizes, firstSeed, seeds), command.commandLine().getOut());
    if (listFalse) {
      report.printFalseWarnings();
    }
    report.printScenarios();
    report.printSummary();
  }

  static Scores run(List<Case> cases, List<Integer> sizes, long firstSeed, int seeds) {
    List<CompletableFuture<Outcome>> runs = new ArrayList<>();
    ExecutorService workers =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      for (Case test : cases) {
        sizes.stream()
            .filter(test.expect().on()::contains)
            .forEach(
                shards ->
                    LongStream.range(firstSeed, firstSeed + affordable(seeds, test, shards))
                        .forEach(
                            seed ->
                                runs.add(
                                    CompletableFuture.supplyAsync(
                                        () -> Trial.run(test, shards, seed), workers))));
      }
      return new Scores(runs.stream().map(CompletableFuture::join).toList());
    } finally {
      workers.shutdownNow();
    }
  }

  private static long affordable(int seeds, Case test, int shards) {
    Scenario scenario = test.scenario();
    double seconds = (double) scenario.duration().toSeconds();
    double rate =
        scenario.collections().stream()
            .flatMap(collection -> collection.writes().stream())
            .mapToDouble(
                flow ->
                    flow.rate().at(0)
                        * (flow.perShard() || flow.onShards().contains(-1) ? shards : 1))
            .sum();
    double units =
        test.countsOnly()
            ? shards * seconds / Slices.SECONDS / SHARD_SLICES_PER_UNIT
            : rate * seconds / WRITES_PER_UNIT;
    return Math.max(1, Math.round(seeds / Math.max(1, units)));
  }
}
