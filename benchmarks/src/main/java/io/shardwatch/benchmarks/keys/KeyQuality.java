package io.shardwatch.benchmarks.keys;

import io.shardwatch.benchmarks.alerts.Table;
import io.shardwatch.model.Figures;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "keys",
    description = "Score the review's key on random collections, beside analyzeShardKey's figures.")
public final class KeyQuality implements Callable<Integer> {
  /** A load within this factor of the least counts as found. */
  static final double NEAR = 1.1;

  @Spec private CommandSpec command;

  @Option(names = "--collections", description = "How many to draw.")
  private int collections = 500;

  @Option(names = "--first-seed", description = "The seed of the first.")
  private long firstSeed = 2001;

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    List<Contest> all =
        LongStream.range(firstSeed, firstSeed + collections)
            .parallel()
            .mapToObj(Contest::of)
            .toList();
    List<Contest> solvable = all.stream().filter(Contest::hasASoundKey).toList();
    var table = new Table(out);
    table.header("Of " + all.size() + " collections", "shardwatch", "analyzeShardKey");
    row(
        table,
        "Within 10% of the best sound key",
        solvable,
        (contest, choice) -> choice.load() <= NEAR * contest.leastSoundLoad());
    row(
        table,
        "Within 10% of the best legal key, sound or not",
        solvable,
        (contest, choice) -> choice.load() <= NEAR * contest.leastLoad());
    row(
        table,
        "A key that is refused, or breaks a write",
        all,
        (contest, choice) -> !choice.legal());
    row(
        table,
        "No key, though there is a sound one",
        solvable,
        (contest, choice) -> !choice.made());
    row(
        table,
        "A key, though none is sound",
        all.stream().filter(contest -> !contest.hasASoundKey()).toList(),
        (contest, choice) -> choice.made());
    all.stream()
        .filter(
            contest ->
                contest.hasASoundKey()
                    ? contest.review().load() > NEAR * contest.leastSoundLoad()
                    : contest.review().made())
        .forEach(
            contest ->
                out.printf(
                    Locale.ROOT,
                    "Seed %d: %.3f against %.3f under %s%n",
                    contest.seed(),
                    contest.review().load(),
                    contest.leastSoundLoad(),
                    contest.description()));
    out.flush();
    return 0;
  }

  private static void row(
      Table table,
      String title,
      List<Contest> contests,
      BiPredicate<Contest, Contest.Choice> counts) {
    table.row(
        Stream.concat(
            Stream.of(title),
            Stream.<Function<Contest, Contest.Choice>>of(Contest::review, Contest::rival)
                .map(
                    side ->
                        contests.stream()
                            .filter(contest -> counts.test(contest, side.apply(contest)))
                            .count())
                .map(
                    count ->
                        count
                            + " of "
                            + contests.size()
                            + " ("
                            + Figures.percent((double) count / Math.max(1, contests.size()))
                            + ')')));
  }
}
