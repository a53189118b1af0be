package io.shardwatch.app.files;

import static java.lang.Double.NaN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.facts.load.RateSeries.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the rows and columns of a file of rates stand for. */
class RateLayoutsTest {
  private static final Instant START = Instant.parse("2026-10-25T00:00:00Z");

  @TempDir Path directory;
  private final List<String> notes = new ArrayList<>();

  @Test
  void partsFollowTheShardsAndAShardWithoutAColumnIsTheirSum() throws IOException {
    List<String> cells = List.of("1,10,2,50,9,3", ",10,2,50,,2", ",,,50,9,");

    RateSeries series = read("t,b/x,a/shop/eu,b/max,a,a/y,b/Total", minutes(3, cells::get));

    assertThat(series.shards()).containsExactly("b", "a");
    assertThat(series.parts())
        .containsExactly(
            new Part("b", "x"), new Part("a", "shop/eu"), new Part("b", "max"), new Part("a", "y"));
    assertThat(series.rows())
        .extracting(RateSeries.Row::rates)
        .containsExactly(
            new double[] {3, 50, 1, 10, 2, 9},
            new double[] {2, 50, NaN, 10, 2, NaN},
            new double[] {NaN, 50, NaN, NaN, NaN, 9});
    assertThat(notes).singleElement().asString().contains("'b/Total'", "left out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t,rs0/a:27018,rs1/10.0.0.2:27018,rs1/x",
        "t,\"rs0/a:27018,b:27018\",\"rs1/c.example:27018,[::1]:27018\",rs1/x",
        "t,rs0/a:27018,b:27018,rs1/c:27018,d:27018,rs1/c:27018,d:27018/x",
        "t,rs0 (wr/s),rs1 [1/s],rs1/x req/s",
        "t,rs0 (ops/s),rs1 writes/sec,rs1 / x [ops/s]"
      })
  void theSlashBeforeHostsOrInAUnitStartsNoPart(String header) throws IOException {
    RateSeries series = read(header, minutes(2, i -> "1,2,3"));

    assertThat(series.shards()).containsExactly("rs0", "rs1");
    assertThat(series.parts()).containsExactly(new Part("rs1", "x"));
  }

  @Test
  void partsHaveALimitOfTheirOwn() throws IOException {
    RateSeries largest = readColumns(1000, i -> "rs" + i % 200 + "/t" + i);

    assertThat(largest.shards()).hasSize(200);
    assertThat(largest.parts()).hasSize(1000);
    assertThatThrownBy(() -> readColumns(1001, i -> "rs0/t" + i))
        .hasMessageContainingAll("1001 parts", "1000 parts");
    assertThatThrownBy(() -> readColumns(201, i -> "rs" + i + "/t"))
        .hasMessageContainingAll("201 shards", "limit of 200 shards");
  }

  @Test
  void aSparseFileCannotAskForUnboundedMemory() {
    assertRefused("t,a", minutes(20_000, i -> i == 0 ? "1" + ",1".repeat(999) : "1"), "16 million");
  }

  /** The arguments of a row are its time, its shard's number and its rate. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Series;Time;Value | "rs%2$d";"%1$s";%3$s      | rs
          time,shard,writes | %s,%d,%s                  | ''
          time,writes,shard | %1$s,%3$s,%2$d            | ''
          zeit,nr,wert      | %s,%d,%s                  | ''
          ''                | %s,%d,%s                  | ''
          t,metric,n,at,    | %1$s,ops,%3$s,10.0.0.%2$d:27018, | 10.0.0.
          """)
  void aRowForEachTimeAndShardReadsLikeAColumnForEachShard(String header, String row, String prefix)
      throws IOException {
    IntFunction<String> line = i -> row.formatted(at(i / 3 * 60), i % 3, i + 0.5);
    List<String> byTime = rows(30, line);
    List<String> byShard = rows(30, i -> line.apply(i % 10 * 3 + i / 10));

    for (List<String> rows : List.of(byTime, byShard)) {
      RateSeries series = read(header, rows);

      assertThat(series.shards()).hasSize(3).element(2).asString().startsWith(prefix + 2);
      assertThat(series.rows()).hasSize(10);
      assertThat(series.rows().get(9).rates()).containsExactly(27.5, 28.5, 29.5);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "t,shard0,shard1", "t,shardA,shard_b"})
  void columnsNamedAfterShardsHoldNoShardNames(String header) throws IOException {
    assertThat(read(header, minutes(9, i -> i + ",400")).rows().get(8).rates())
        .containsExactly(8, 400);
    assertRefused(header, minutes(9, i -> (i == 0 ? "about 5" : i) + ",400"), "'about 5' is not");
  }

  @Test
  void shardsInRowsAtTimesOfTheirOwnAreNotTakenForOne() {
    assertRefused(
        "t,host,n", rows(30, i -> at(20 * i) + ",rs" + i % 3 + ",400"), "different times");
  }

  @Test
  void fewValuesInRowsThatLostTheirSecondsAreStillRates() throws IOException {
    RateSeries series =
        read("t,a,b", rows(40, i -> at(i / 2 * 60) + (i < 20 ? ",400,400" : ",1100,400")));

    assertThat(series.shards()).containsExactly("a", "b");
    assertThat(series.rows().get(19).rates()).containsExactly(1100, 400);
  }

  @ParameterizedTest
  @CsvSource({"'t,a,b,c', 60, 7", "'t,a,b,c', 300, 140", "'t,a/x,b/x,c/x', 60, 20"})
  void shardsThatAreSampledApartAreRefusedUntilTheirTimesAreRounded(
      String header, int step, int apart) throws IOException {
    IntFunction<String> cells = i -> ",".repeat(1 + i % 3) + (100 + i);

    assertRefused(
        header,
        rows(30, i -> at(i / 3 * step + i % 3 * apart) + cells.apply(i)),
        "at different times",
        "round the times");
    RateSeries rounded = read(header, rows(30, i -> at(i / 3 * step) + cells.apply(i)));
    assertThat(rounded.rows()).hasSize(10);
    assertThat(rounded.rows().get(9).rates()).startsWith(127, 128, 129);
  }

  @Test
  void aShardThatIsSampledLessOftenIsRefusedButAnOutageIsAHole() throws IOException {
    assertRefused("t,a,b", minutes(30, i -> i % 2 == 0 ? "1,2" : "1,"), "at different times");
    assertThat(
            read("t,a,b", minutes(30, i -> i > 5 && i < 25 ? "1," : "1,2")).rows().get(6).rates())
        .containsExactly(1, NaN);
  }

  @Test
  void aPartThatIsMostlyEmptyStaysEmpty() throws IOException {
    RateSeries series = read("t,a/x,a/job", minutes(60, i -> i % 10 == 0 ? "1,500" : "1,"));

    assertThat(series.rows()).hasSize(60);
    assertThat(series.rows().get(11).rates()).containsExactly(1, 1, NaN);
  }

  @ParameterizedTest
  @CsvSource({"900000000, 24000, 99", "0, 24000, 99", "0, 120, 7", "250000, 1, 99", "2e8, 0, 99"})
  void aRunningTotalIsRefusedEvenWithRestarts(double start, int rise, int restartEvery) {
    List<String> rows =
        minutes(30, i -> "400" + ("," + (long) (start + i % restartEvery * rise)).repeat(2));

    assertRefused("t,a,b,c", rows, "'b' looks like a running total", "rate()");
    assertRefused("t,a,a/x,a/y", newestFirst(rows), "'a/x' looks like a running total");
  }

  @Test
  void aRateThatOnlyRisesIsNoTotal() throws IOException {
    assertThat(read("t,a", minutes(120, i -> "" + (400 + 20 * i))).rows().get(119).rates())
        .containsExactly(2780);
    assertThat(read("t,a,b", minutes(20, i -> "400," + 200 * i)).rows().get(19).rates())
        .containsExactly(400, 3800);
    assertRefused("t,a,b", minutes(20, i -> "400," + 20_000 * i), "'b' looks like a running total");
  }

  /** The first host is primary before one minute and from another, and the second between. */
  @ParameterizedTest
  @CsvSource({"50, 999, 0", "50, 999, 3", "50, 999, -3", "50, 70, 1", "176, 999, 0"})
  void aColumnForEachHostIsRefusedAtAFailover(int away, int back, int overlap) {
    IntFunction<String> first = i -> i < away + overlap || i >= back ? "900" : "";
    IntFunction<String> second = i -> i >= away && i < back + overlap ? "900" : "";

    assertRefused(
        "t,old,rs0,new",
        minutes(180, i -> first.apply(i) + ",400," + second.apply(i)),
        "'old' and 'new' take turns",
        "sum by (rs_nm)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b:27018", "mongo-1.rs0.svc"})
  void aHostThatIsIdleIsNoShard(String host) {
    assertRefused("t,a," + host, minutes(60, i -> "400,0.1"), host, "like a secondary");
    assertRefused("t,a," + host, minutes(60, i -> i < 30 ? "400,0" : "0,400"), host);
  }

  @Test
  void shardsMayComeAndGoOrBeIdle() throws IOException {
    List<String> rows = minutes(300, i -> "400,0," + (i < 100 ? "400," : i < 200 ? "," : ",400"));

    assertThat(read("t,a:27018,idle,gone,new", rows).shards()).hasSize(4);
  }

  /** A step of 420 s does not divide an hour, so no time comes twice. */
  @ParameterizedTest
  @CsvSource({"60, 1", "420, 1", "3600, 1", "15, 60"})
  void theHourThatLocalTimesRepeatIsRefused(int step, int precision) {
    List<String> rows =
        rows(
            6 * 3600 / step,
            i -> {
              int local = i * step - (i * step >= 3 * 3600 ? 3600 : 0);
              return at(local - local % precision).toString().replace("Z", "")
                  + ","
                  + (400 + i % 7);
            });

    assertRefused("t,a", rows, "hour from 2026-10-25 02:00 twice", "UTC");
    assertRefused("t,a", newestFirst(rows), "hour from 2026-10-25 02:00 twice");
    if (step == 60) {
      assertRefused("t,a", rows.stream().sorted().toList(), "hour from 2026-10-25 02:00 twice");
    }
  }

  @Test
  void overlappingExportsAndShuffledRowsRepeatNoHour() throws IOException {
    List<String> rows = minutes(180, i -> "" + (400 + i % 7));
    List<String> overlapping = new ArrayList<>(rows.subList(0, 120));
    overlapping.addAll(rows.subList(60, 180));

    assertThat(read("t,a", overlapping).rows()).hasSize(180);
    assertThat(read("t,a", rows(60, i -> rows.get(i * 37 % 60))).rows()).hasSize(60);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"configRS", "cfg", "csrs", "atlas-x-config-0", "configRS/c:27019", "cfg/sessions"})
  void theConfigServersAreNoShardUnlessTheyHaveAShardsLoad(String name) throws IOException {
    assertThat(read("t," + name + ",a,b", minutes(9, i -> "200,400,400")).shards()).hasSize(3);
    assertThat(notes).isEmpty();

    assertThat(read("t," + name + ",a,b", minutes(9, i -> "3,400,400")).shards())
        .containsExactly("a", "b");
    assertThat(notes).singleElement().asString().contains("config servers", "left out");
  }

  @Test
  void aRouterIsNoShard() throws IOException {
    assertThat(read("t,mongos-0,a,MongoShard2", minutes(9, i -> "800,400,400")).shards())
        .containsExactly("a", "MongoShard2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "NaN"})
  void anEmptyColumnIsNamedAsItIsLeftOut(String cell) throws IOException {
    assertThat(read("t,a,b", rows(8, i -> at(i / 4 * 60) + ",400," + cell)).shards())
        .containsExactly("a");
    assertThat(notes).singleElement().asString().contains("'b'", "left out");
  }

  private RateSeries read(String header, List<String> rows) throws IOException {
    Path file = directory.resolve("rates.csv");
    return RateFile.read(
        Files.writeString(file, header + "\n" + String.join("\n", rows)), notes::add);
  }

  private RateSeries readColumns(int count, IntFunction<String> names) throws IOException {
    return read(
        IntStream.range(0, count).mapToObj(names).collect(joining(",", "t,", "")),
        minutes(2, i -> "1" + ",1".repeat(count - 1)));
  }

  private void assertRefused(String header, List<String> rows, String... words) {
    assertThatThrownBy(() -> read(header, rows))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(words);
  }

  private static List<String> minutes(int count, IntFunction<String> cells) {
    return rows(count, i -> at(60 * i) + "," + cells.apply(i));
  }

  private static List<String> rows(int count, IntFunction<String> row) {
    return IntStream.range(0, count).mapToObj(row).toList();
  }

  private static List<String> newestFirst(List<String> rows) {
    return rows(rows.size(), i -> rows.get(rows.size() - 1 - i));
  }

  private static Instant at(int second) {
    return START.plusSeconds(second);
  }
}
