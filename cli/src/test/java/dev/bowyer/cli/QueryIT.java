package dev.bowyer.cli;

import static dev.bowyer.cli.CommandResult.FLIGHT;
import static dev.bowyer.cli.CommandResult.ICD;
import static dev.bowyer.cli.CommandResult.runBowyer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code show}, {@code sql}, {@code describe}, help and error reporting. */
class QueryIT {
  @TempDir Path directory;

  @Test
  void showDetectsFormatAndPrintsTimestampsInUtc() {
    CommandResult result = runBowyer("show", FLIGHT, "-n", 2, "--where", "label = '150'");

    assertThat(result.out()).startsWith("timestamp (UTC) ");
    assertThat(result.getRows()).hasSize(2);
    assertThat(result.getRows().get(0))
        .startsWith("2024-06-12 14:30:00.017373|163d 14:30:00.017373|11|0|GNSS-1|150|");
    assertThat(result.err())
        .isEqualTo("bowyer: Showing only the first 2 rows. Use -n to print more.\n");
  }

  @Test
  void longValueIsNotTruncatedAndDoesNotPadOtherRows() {
    CommandResult result =
        runBowyer("sql", "SELECT repeat('x', if(id = 0, 50000, 1)), id FROM range(100)");

    assertThat(result.getRows()).hasSize(100).startsWith("x".repeat(50_000) + "|0", "x|1");
    assertThat(result.out()).hasSizeLessThan(75_000);
  }

  @Test
  void writeErrorOnStandardOutputFailsCommand() {
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    StringWriter err = new StringWriter();

    assertThat(Main.execute(closed, new PrintWriter(err), "describe")).isEqualTo(1);
    assertThat(err.toString()).startsWith("bowyer: Cannot write to standard output");
  }

  @Test
  void queryReadsPathsOfSeveralFormats() {
    String query =
        "SELECT (SELECT count(*) FROM arinc429.`%s`), (SELECT count(*) FROM csv.`%s`)"
            .formatted(FLIGHT, ICD);

    assertThat(runBowyer("sql", query).getRows()).containsExactly("108000|65");
  }

  @Test
  void connectorWarningIsPrintedOnOneLine() throws IOException {
    Path file =
        new SyntheticFlight()
            .words(500)
            .dateForm(DateForm.DAY_OF_YEAR)
            .write(directory.resolve("a.c10"));

    assertThat(runBowyer("show", file, "-n", 500).assertSuccess().err().lines())
        .singleElement()
        .asString()
        .startsWith("bowyer: ")
        .contains("year");
  }

  @Test
  void truncatedRecordingIsReadWithWarning() throws IOException {
    Path file = new SyntheticFlight().words(50).write(directory.resolve("a.c10"));
    Files.write(
        file, Packet.of(Packet.VIDEO, 20, 0, new byte[8]).header(36), StandardOpenOption.APPEND);

    assertThat(runBowyer("show", file, "-n", 100).assertSuccess().err())
        .contains("a.c10", "the recording is truncated", "later words may be missing");
  }

  @Test
  void controlCharactersAreEscaped() {
    String query = "SELECT concat(char(27), '[2J', char(10)) AS a, array(1, 2) AS b, x'0aff' AS c";

    assertThat(runBowyer("sql", query).getRows()).containsExactly("\\u001b[2J\\u000a|[1, 2]|0aff");
  }

  @Test
  void columnsBeyondTerminalWidthContinueInAnotherBlock() {
    System.setProperty("bowyer.columns", "12");
    try {
      assertThat(runBowyer("sql", "SELECT 1 AS one, 2 AS two, 3 AS three").out().lines())
          .containsExactly(
              "#  one  two", "-  ---  ---", "1    1    2", "", "#  three", "-  -----", "1      3");
    } finally {
      System.clearProperty("bowyer.columns");
    }
  }

  @Test
  void helpListsPluginsAndEveryCommandHasItsOwnExamples() {
    assertThat(runBowyer().assertSuccess().out())
        .containsPattern("(?m)^  report +Writes")
        .contains("\n  bowyer describe arinc429\n");
    for (String command : List.of("show", "describe", "sql", "convert", "report")) {
      String help = runBowyer(command, "--help").assertSuccess().out();

      assertThat(help).contains("--option", "--jar");
      assertThat(StringUtils.substringAfter(help, "Examples:\n").lines())
          .isNotEmpty()
          .allMatch(line -> line.startsWith("  bowyer " + command));
    }
  }

  @Test
  void describePrintsDecoderDeclarations() {
    assertThat(runBowyer("describe").out().lines()).containsExactly("arinc429", "hdf5");
    assertThat(runBowyer("describe", "arinc429").assertSuccess().out())
        .containsPattern("label +string. Three octal digits.")
        .contains("yearFromPath", "badRecordsPath", "parity_errors");
    assertThat(runBowyer("describe", "arinc429", "-o", "icd=" + ICD).assertSuccess().out())
        .containsPattern("value +double");
    assertThat(runBowyer("describe", "hdf5").assertSuccess().out())
        .contains("Specify a file", "Options");
  }

  @Test
  void icdDefinitionsAreListedOncePerFile() throws IOException {
    Path icd =
        Files.writeString(
            directory.resolve("icd.csv"),
            """
            name,label,channel,sdi,encoding,msb,lsb,resolution,unit,values
            gear,27,3,1,discrete,11,11,,,1 = DOWN | 0 = UP
            speed,206,,,bnr,,15,1,kt,
            """);

    assertThat(
            runBowyer(
                    "show",
                    FLIGHT,
                    "-o",
                    "icd=" + icd,
                    "-o",
                    "listDefinitions=true",
                    "-o",
                    "batchSize=1")
                .getRows())
        .containsExactly(
            "gear|027|3|null|1|null|0=UP|1=DOWN|null|null|null|11|11",
            "speed|206|null|null|null|kt|null|null|null|null|29|15");
    runBowyer("show", FLIGHT, "-o", "listDefinitions=true").assertFailure("listDefinitions", "icd");
  }

  @Test
  void userErrorsPrintAtMostTwoLines() throws IOException {
    Path notes = Files.writeString(directory.resolve("notes.doc"), "Not a recording.");
    Path hidden = Files.copy(FLIGHT, directory.resolve("_flight.c10"));

    runBowyer("--").assertUsageError("subcommand", "bowyer --help");
    runBowyer("show").assertUsageError("FILE", "bowyer show --help");
    runBowyer("show", "absent.c10").assertFailure("absent.c10: no such file or directory");
    runBowyer("show", notes).assertFailure("notes.doc", "-f: arinc429, hdf5");
    runBowyer("show", hidden).assertFailure("Rename");
    runBowyer("show", FLIGHT, "-f", "arinc").assertFailure("Cannot find format 'arinc'");
    runBowyer("show", FLIGHT, "-o", "year=soon").assertFailure("year", "soon");
    runBowyer("show", FLIGHT, "--where", "lable = 1").assertFailure("lable", "label");
    runBowyer("show", FLIGHT, "--jar", notes).assertFailure("not a jar");
    runBowyer("show", FLIGHT, "-n", -1).assertFailure("Invalid -n -1");
    runBowyer("sql", "SELEC 1").assertFailure("Syntax error");
    runBowyer("show", FLIGHT, "-n", -1).assertFailure("Invalid -n -1");
    runBowyer("sql", "SELECT 1", "-o", "year=2011").assertFailure("FROM data");
    runBowyer("describe", "arinc").assertFailure("arinc429, hdf5");
  }

  @Test
  void corruptDataErrorNamesFileAndVerboseAddsStackTrace() throws IOException {
    Path file =
        new SyntheticFlight().words(5000).corruptFraction(0.3).write(directory.resolve("bad.c10"));

    runBowyer("show", file, "-n", 5000)
        .assertFailure("bad.c10", "offset", "badRecordsPath=", "mode=", "-o KEY=VALUE");
    assertThat(runBowyer("show", file, "-n", 5000, "--verbose").err()).contains("    at ");
  }
}
