package dev.bowyer.conformance;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OracleCheckTest {
  private static final String DECODED =
      "SELECT 1 AS id, array(0.1F, 2F) AS q, named_struct('x', 3L) AS position, '' AS text,"
          + " X'0aff' AS raw, timestamp'2025-01-01 00:00:00.5' AS time";

  private static FormatUnderTest tested;

  @TempDir Path directory;

  @BeforeAll
  static void loadFormat() throws IOException {
    tested = new CorrectFormatTest().getFormatUnderTest();
  }

  @Test
  void parsesCsvCellsAsTheDecodedTypes() throws IOException {
    Path file =
        writeCsv(
            "q[0],q,position.x,text,raw,time\n0.1,\"[0.1,2]\",3,,0aff,2025-01-01T00:00:00.5Z\n");
    assertThatCode(() -> compare(file)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id;1.5|1 missing, such as [1.500000]|correct the decoder or the oracle",
        "id;1;1|of 2 rows, 1 missing|the rows of all samples",
        "id;one|'one'|a compatible type",
        "speed;1|`speed`|the name of one of the format's columns"
      },
      quoteCharacter = '"')
  void rejectsADifferentCsvFile(String lines, String problem, String remedy) throws IOException {
    Path file = writeCsv(lines.replace(';', '\n'));
    assertThatThrownBy(() -> compare(file)).hasMessageContainingAll(problem, remedy);
  }

  @Test
  void widensParquetColumnsWithoutHidingLostDigits() {
    Path equal = writeParquet("equal", "SELECT named_struct('x', 3Y) AS position, 1L AS id");
    assertThatCode(() -> compare(equal)).doesNotThrowAnyException();

    Path precise = writeParquet("precise", "SELECT array(0.1D, 2D) AS q");
    assertThatThrownBy(() -> compare(precise))
        .hasMessageContaining("1 missing, such as [[0.1, 2.0]]");
  }

  private Path writeCsv(String content) throws IOException {
    return Files.writeString(directory.resolve("oracle.csv"), content);
  }

  private Path writeParquet(String name, String query) {
    Path file = directory.resolve(name);
    tested.spark.sql(query).write().parquet(file.toString());
    return file;
  }

  private static void compare(Path file) {
    new OracleCheck(tested, file).compare(tested.spark.sql(DECODED));
  }
}
