package dev.bowyer.sparktests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.Rows;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Invalid options are rejected on the driver, where {@code ignoreCorruptFiles} cannot hide them.
 */
class OptionValidationIT {
  @TempDir static Path directory;

  @BeforeAll
  static void writeRecording() throws IOException {
    Recording.write(
        directory.resolve("flight.c10"),
        Packets.timeWithoutYear(0, "2011-12-09T12:00:00Z"),
        Packets.singleWord(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mode=LENIENT                               | LENIENT PERMISSIVE
          mode=PERMISSIVE badRecordsPath=target/bad  | mode badRecordsPath
          year=MMXI                                  | year MMXI
          yaer=2011                                  | yaer year
          badRecordPath=target/bad                   | badRecordsPath
          columnNameOfCorruptRecord=label            | columnNameOfCorruptRecord label
          """)
  void invalidOptionIsRejectedBeforeAnyTaskRuns(String options, String expectedFragments) {
    for (ReadApi api : List.of(ReadApi.V2, ReadApi.V1)) {
      assertThatThrownBy(() -> api.read(directory, options.split(" ", -1)))
          .hasMessageContainingAll(expectedFragments.split(" ", -1));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void userSchemaDoesNotDeferValidationToTasks(ReadApi api) {
    assertThatThrownBy(() ->
            api.getSession()
                .read()
                .format(TestSpark.FORMAT)
                .schema("label string")
                .option("ignoreCorruptFiles", true)
                .option("year", "MMXI")
                .load(directory.toString())
                .collectAsList())
        .hasMessageContaining("MMXI");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void namesAreCaseInsensitiveAndHadoopOptionsAreAccepted(ReadApi api) {
    assertThat(
            Rows.collectColumn(
                api.read(directory, "YEAR=2011", "fs.s3a.retry.limit=3"), "timestamp"))
        .containsExactly(Instant.parse("2011-12-09T12:00:00Z"));
  }
}
