package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.facts.load.RateSeries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RateFileTest {
  @TempDir Path directory;
  private final List<String> notes = new ArrayList<>();

  /** Lines are divided by {@code ~}. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Exported,2026-03-15,by me~a,time,Total note,b~ops/s,-,,ops/s~1234.5,2026-03-13"
            + " 23:59,ok,7~#DIV/0!,2026-03-14 00:00,,8~Total,,,15",
        "time,a,b~2026-03-13T23:59:00Z,1234.5,7~2026-03-14T00:00:00Z,,8~",
        "\ufeff\"Time\",\"a\",\"b\"\r~2026-03-13 23:59:00,1234.5,7\r~2026-03-14 00:00:00,,8\r~\r~",
        "sep=,~Time,\"{rs_nm=\"\"a\"\"}\",b~1773446340000,1234.5,7~1773446400000,undefined,8",
        "Time,a,b~2026-03-13 23:59:00,1.2345K ops/s,7 ops/s~2026-03-14 00:00:00,NaN,8.00 wps",
        "Writes, last month~~Time,a,b,,~3/13/2026 11:59:00 PM,\"1,234.5\",7,,~3/14/26"
            + " 12:00\u202fAM,#N/A,8,,~,,,,",
        "sep=;~Zeit;a;b~13.03.2026 23:59;1.234,5;7~14.03.2026;;8",
        "t\ta\tb~13/03/2026 23:59\t1\u00a0234,5\t7~14/03/2026 00:00\t\t8",
        "t, a, b~2026-03-14T01:00:00.000+01:00, -, 8~2026-03-13 18:59:00 -0500, 1.2345E+03, 7",
        "t;a;b~46094,99930555;1234,5;7~46095;;8",
        "t,a,b~1773446340.0,1234.5,7~1773446400000000000,null,8",
        "t,a,b~\"Mar 13, 2026 @ 23:59:00.000\",1234.5,7~14-Mar-26 0:00,,8",
        "t,a,b~2026/03/13 23:59,1234,7~2026/03/13 23:59,1235,~2026/03/14 00:00,,8",
        "t,a,b\r2026-03-13 23:59:00, \"1234.5\" ,7.\r2026-03-14 00:00:00,\"\",008",
        "t,a,b~2026-03-13 23:59:00,1234.500000000000000000,7~2026-03-14 00:00:00,,8.0",
        "Series;Time;Value~a;2026-03-13 23:59;1234.5~b;2026-03-13 23:59;7~b;2026-03-14 00:00;8",
        "t,a,b~2026-03-13 23:59,74.07K ops/m,420 wr/m~2026-03-14 00:00,NaN,480 wr/m",
        "t;a;b~2026-03-13 23:59;74.070,0 opm;420/min~2026-03-14 00:00;;480/min",
        "t,a (writes/min),b [ops/m]~2026-03-13 23:59,74070,420 ops/m~2026-03-14 00:00,,480",
        "t,a,Total,b~2026-03-13 23:59,1234.5,,7~2026-03-14 00:00,,\"one,~\"\"two\"\"\",8",
        "t,a,Total,b~2026-03-13 23:59,1234.5,1241.5,7~2026-03-14 00:00,,8,8"
      })
  void aFileAsItIsReallySavedReadsLikeACleanOne(String saved) throws IOException {
    RateSeries series = read(saved);

    assertThat(series.shards()).containsExactly("a", "b");
    assertThat(series.rows())
        .extracting(RateSeries.Row::second, row -> Arrays.toString(row.rates()))
        .containsExactly(
            tuple(1_773_446_340L, "[1234.5, 7.0]"), tuple(1_773_446_400L, "[NaN, 8.0]"));
    assertThat(notes).hasSize(saved.contains("Total") ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({"3/4/2026 0:00, 3/5/2026 0:00", "4/3/2026 0:00, 5/3/2026 0:00"})
  void datesAreReadInTheOrderThatKeepsThemTogether(String first, String second) throws IOException {
    RateSeries series = read(first + ",1~" + second + ",2");

    assertThat(series.shards()).containsExactly("shard0");
    assertThat(Instant.ofEpochSecond(series.rows().get(1).second()))
        .isEqualTo("2026-03-05T00:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                 | no row with a time and a rate
          t,shard,rate~2026-03-13,a,5~2026-03-13,b,5         | only one time
          t,s,in,up~2026-03-13,a,5,1~2026-03-13,b,5,2        | a row for each time and shard, with 2 more columns
          t,s,op,n~2026-03-13,a,in,5~2026-03-13,a,up,5~2026-03-13,b,in,5 | with 2 more columns
          t,shard,rate~2026-03-13,a,5~2026-03-13,,5          | line 3 names no shard
          {"data":{"resultType":"matrix","result":[{"values":[[1773446340,"1"]]}]}} | JSON of Prometheus
          {~"resultType": "matrix",~"values": [[~1773446340,~"1"~]]} | JSON of Prometheus
          t,a~3/4/2026 10:00,1~3/4/2026 11:00,1              | could start with the day or with the month
          t,a~1.77345E+12,1~1.77345E+12,2                    | a spreadsheet has rounded the time
          t,a~2026-03-13 10:00,1~~Later,1                    | line 4: 'Later' is not a time
          t,a~2026-03-13 10:00,1~2026-02-30 10:00,1          | line 3: '2026-02-30 10:00' is not a time
          t;a~2026-03-13 10:00;1,234~2026-03-13 10:01;2,345  | for decimals or for thousands
          t,a~2026-03-13 10:00,1,5~2026-03-13 10:01,2,5      | column 3 has no name
          t;a~2026-03-13 10:00;1.5~2026-03-13 10:01;2,5      | : '2,5' is not a number
          t,a~2026-03-13 10:00,5 ops/min~2026-03-13 10:01,5  | : '5 ops/min' is not a number of writes a second
          t,a~2026-03-13 10:00,-5~2026-03-13 10:01,5         | : '-5' is not a number
          t,a,a~2026-03-13 10:00,1,1~2026-03-13 10:01,1,1    | column 3 is also named 'a'
          t,a~2026-03-13 10:00,1                             | only one time
          t,a~2026-03-13 10:00,~2026-03-13 10:01,            | has no rates
          t,a~2026-03-13 10:00,1~2026-03-13 10:01,"1         | line 3: a quote is not closed
          t,a~2026-03-13 10:00,1~2026-03-13 10:01,"1"2       | line 3: a quote is not closed, or text follows it
          t,a~2026-03-13 10:00:00,1~2026-03-13 10:61:00,1    | line 3: '2026-03-13 10:61:00' is not a time
          t,a~2026-03-13 10:00,1.5~2026-03-13 10:01,1.2.3    | : '1.2.3' is not a number
          t,a~2026-03-13 10:00,1~2062-03-13 10:01,1          | over the limit of 400 days
          """)
  void whatIsWrongOrAmbiguousIsNamed(String saved, String message) {
    assertThatThrownBy(() -> read(saved))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  private RateSeries read(String saved) throws IOException {
    return RateFile.read(
        Files.writeString(directory.resolve("rates.csv"), saved.replace('~', '\n')), notes::add);
  }
}
