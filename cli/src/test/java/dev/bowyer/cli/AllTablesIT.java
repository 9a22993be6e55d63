package dev.bowyer.cli;

import static dev.bowyer.cli.CommandResult.FLIGHT;
import static dev.bowyer.cli.CommandResult.runBowyer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.SequentialSource;
import dev.bowyer.sdk.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code convert --all-tables}, with a format in Java. */
class AllTablesIT {
  private static final AtomicInteger DECODE_COUNT = new AtomicInteger();

  /**
   * A line is a table's name, then {@code COLUMN:TYPE} for each column, then an optional number. A
   * line with a number is a row that has it in each column. The line {@code ?} is a bad record.
   */
  public static final class LineSource extends SequentialSource {
    @Override
    public String shortName() {
      return "lines";
    }

    @Override
    protected SequentialFormat createFormat(Options options) {
      return LineSource::decode;
    }

    private static void decode(InputStream input, Tables tables) throws IOException {
      DECODE_COUNT.incrementAndGet();
      for (String line : new String(input.readAllBytes(), UTF_8).lines().toList()) {
        List<String> words = List.of(line.split(" ", -1));
        if (line.equals("?")) {
          tables.badRecord(0, 1, "a question mark");
          continue;
        }
        List<ColumnType.Field> columns =
            words.stream()
                .filter(word -> word.contains(":"))
                .map(word -> word.split(":", -1))
                .map(pair -> ColumnType.Scalar.valueOf(pair[1]).toField(pair[0]))
                .toList();
        Tables.Table table = tables.declareTable(words.get(0), columns);
        RowWriter row = words.size() > 1 + columns.size() ? table.startRow() : null;
        if (row != null) {
          long value = Long.parseLong(words.get(words.size() - 1));
          for (ColumnType.Field column : columns) {
            if (column.type() == ColumnType.Scalar.FLOAT32) {
              row.append((float) value);
            } else {
              row.append(value);
            }
          }
          row.finish();
        }
      }
    }
  }

  @TempDir Path directory;

  @Test
  void eachDirectoryEqualsItsTableWithMergedSchemas() throws IOException {
    writeLog("day=1/a", "t x:UINT32 4294967295", "?", "same x:INT8 1", "empty x:STRING");
    writeLog("day=2/b", "t y:INT8 x:FLOAT32 2", "same x:INT8 3", "late x:INT16 4");
    Path badRecords = directory.resolve("bad");

    String out =
        convertLogs("-o", "badRecordsPath=" + badRecords, "-o", "filePathColumn=file")
            .assertSuccess()
            .out();

    assertThat(out).contains("Wrote 5 rows of 4 tables", "1 bad record and 0 bad files");
    assertThat(listOutput()).containsExactly("_tables.json", "empty", "late", "same", "t");
    try (Stream<Path> files = Files.walk(badRecords)) {
      assertThat(files.filter(file -> file.getFileName().toString().startsWith("part-")))
          .singleElement()
          .satisfies(file -> assertThat(Files.readAllLines(file)).hasSize(1));
    }
    for (String table : List.of("empty", "late", "same", "t")) {
      Dataset<Row> expected =
          SparkSession.active()
              .read()
              .format(LineSource.class.getName())
              .option("table", table)
              .option("mergeSchema", true)
              .option("mode", "DROPMALFORMED")
              .option("filePathColumn", "file")
              .load(directory.resolve("logs").toString());
      Dataset<Row> actual = readOutput(table);
      assertThat(actual.schema()).isEqualTo(expected.schema());
      assertThat(actual.collectAsList())
          .containsExactlyInAnyOrderElementsOf(expected.collectAsList());
    }
  }

  @Test
  void keepsTheRowCountOfATableWithoutColumns() throws IOException {
    writeLog("a", "start 1", "start 2", "unused");

    convertLogs().assertSuccess();

    assertThat(readOutput("start").where("_no_columns IS NULL").count()).isEqualTo(2);
    assertThat(readOutput("unused").count()).isZero();
  }

  @Test
  void decodesEachFileOnceAndGivesEveryTableASafeDirectory() throws IOException {
    List<String> lines = new ArrayList<>(List.of("?"));
    Stream.of("../x", "a/b", "_y", "GPS", "gps", "..", "k=*")
        .forEach(table -> lines.add(table + " x:INT8 1"));
    writeLog("a", lines.toArray(String[]::new));
    writeLog("b", "GPS x:INT8 2");
    DECODE_COUNT.set(0);

    String out = convertLogs("-o", "mode=PERMISSIVE").assertSuccess().out();

    assertThat(DECODE_COUNT).hasValue(2);
    assertThat(out).contains("Table '../x' is in the directory x.");
    assertThat(listOutput())
        .map(name -> name.replaceFirst("~\\p{XDigit}{16}$", "~"))
        .containsExactly(
            "GPS~", "_tables.json", "a_b", "corrupt_record", "gps~", "k__", "table", "x", "y");
    assertThat(readOutput("corrupt_record").first().<String>getAs("_corrupt_record"))
        .contains("a question mark");
  }

  @Test
  void writesMoreTablesThanItKeepsOpenAndReplacesItsOwnOutput() throws IOException {
    writeLog("a", "old x:INT8 1");
    convertLogs().assertSuccess();
    writeLog(
        "a",
        IntStream.rangeClosed(0, 257)
            .mapToObj(i -> "t" + i % 257 + " x:INT8 1")
            .toArray(String[]::new));

    convertLogs().assertFailure("Add --overwrite");
    convertLogs("--overwrite", "-o", "batchSize=1").assertSuccess();

    assertThat(listOutput()).hasSize(258).doesNotContain("old");
    assertThat(readOutput("t0").inputFiles()).hasSize(2);
    assertThat(readOutput("t0").collectAsList()).hasSize(2);
    Files.writeString(directory.resolve("out/t0/notes.txt"), "");
    convertLogs("--overwrite").assertFailure("files that Spark did not write");
  }

  @Test
  void aFailureLeavesNoOutput() throws IOException {
    writeLog("day=1/a", "t x:INT8 1");
    writeLog("day=2/b", "t x:STRING", "?");

    convertLogs().assertFailure("a question mark");
    convertLogs("-o", "mode=DROPMALFORMED").assertFailure("table t: column x has the type STRING");
    writeLog("day=2/b", "u day:INT8 1");
    convertLogs("-o", "ignoreCorruptFiles=true").assertFailure("the column day in table u");
    convertLogs("-o", "table=t").assertFailure("--all-tables and -o table=t");
    convertLogs("--where", "x > 0").assertFailure("--all-tables", "--where");
    convertLogs("--as", "csv").assertFailure("--all-tables", "CSV");
    runBowyer("convert", FLIGHT, "--all-tables", "--to", directory + "/out/")
        .assertFailure("arinc429 has no named tables");

    assertThat(directory.toFile().list()).containsExactly("logs");
  }

  private void writeLog(String name, String... lines) throws IOException {
    Path file = directory.resolve("logs").resolve(name);
    Files.createDirectories(file.getParent());
    Files.write(file, List.of(lines));
  }

  private CommandResult convertLogs(String... arguments) {
    Stream<String> command =
        Stream.of(
            "convert",
            directory + "/logs",
            "--all-tables",
            "--to",
            directory + "/out/",
            "-f",
            LineSource.class.getName());
    return runBowyer(Stream.concat(command, Stream.of(arguments)).toArray());
  }

  private List<String> listOutput() throws IOException {
    try (Stream<Path> entries = Files.list(directory.resolve("out"))) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    }
  }

  private Dataset<Row> readOutput(String name) {
    return SparkSession.active().read().parquet(directory + "/out/" + name);
  }
}
