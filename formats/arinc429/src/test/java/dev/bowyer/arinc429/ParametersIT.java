package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Rows.collectInFileOrder;
import static dev.bowyer.arinc429.testing.TestSpark.getCorpusFile;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.synthetic.Reading;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The parameters table, for a synthetic flight and a real recording. */
class ParametersIT {
  private static final List<Reading> EXPECTED_READINGS = new ArrayList<>();

  @TempDir static Path directory;
  private static Path flights;
  private static String icd;

  @BeforeAll
  static void writeFlight() throws IOException {
    SyntheticFlight flight = new SyntheticFlight().words(20_000).definitions(500);
    flights = directory.resolve("flights");
    flight.write(
        flights.resolve("a.c10"), (word, offset) -> EXPECTED_READINGS.addAll(word.readings()));
    icd = "icd=" + flight.writeIcd(directory.resolve("icd.csv"));
  }

  @ParameterizedTest
  @EnumSource
  void decodesAllGeneratedParameters(ReadApi api) {
    assertReadings(api.read(50_000, flights, icd), EXPECTED_READINGS);
  }

  @Test
  void parameterFilterIsPushedDown() {
    List<String> names = List.of("flight_phase", "latitude");
    Dataset<Row> rows = read(flights, icd).where("parameter IN ('flight_phase', 'latitude')");

    assertReadings(
        rows,
        EXPECTED_READINGS.stream().filter(reading -> names.contains(reading.parameter())).toList());
    assertThat(rows.queryExecution().executedPlan().toString().lines())
        .anyMatch(line -> line.contains("BatchScan") && line.contains("flight_phase"));
  }

  @Test
  void invalidIcdIsRejectedOnDriverWithAllErrors() throws IOException {
    Path invalidIcd =
        Files.writeString(
            directory.resolve("invalid.csv"),
            "name,label,encoding,msb,lsb,range\na,389,bnr,29,11,1\nb,1,bnr,11,29,1\na,2,bnr,29,9,");

    assertThatThrownBy(() -> read(flights, "icd=" + invalidIcd))
        .hasMessageContainingAll(
            "invalid.csv",
            "line 2, column label",
            "line 3, column lsb",
            "line 4, column range",
            "line 4, column name");
  }

  @Test
  void decodesPositionAndTimeOfKc135Recording() throws IOException {
    Path icdFile =
        Files.writeString(
            directory.resolve("kc135.csv"),
            """
            name,label,channel,bus,encoding,lsb,range
            latitude,310,7,1,bnr,9,180
            longitude,311,7,1,bnr,9,180
            altitude,203,7,1,bnr,12,131072
            utc,125,7,1,bcd_time
            date,260,7,1,bcd_date
            """);
    Map<Long, Row> byWord =
        collectInFileOrder(read(getCorpusFile("kc135_1MiB.c10"), "icd=" + icdFile)).stream()
            .collect(Collectors.toMap(row -> row.getAs("word"), row -> row, (a, b) -> a));

    assertThat(byWord.get(0x631A9D13L).<Double>getAs("value")).isCloseTo(34.9195, within(5e-5));
    assertThat(byWord.get(0x75856B93L).<Double>getAs("value")).isCloseTo(-117.8869, within(5e-5));
    assertThat(byWord.get(0x603DE0C1L).<Double>getAs("value")).isEqualTo(1980);
    assertThat(byWord.get(0xE591C8AAL).<String>getAs("text")).isEqualTo("16:47:12");
    assertThat(byWord.get(0x04C8440DL).<String>getAs("text")).isEqualTo("2011-12-09");
    assertThat(byWord.values()).allMatch(row -> row.getAs("bus").equals(1));
  }

  private static void assertReadings(Dataset<Row> actual, List<Reading> expected) {
    List<Row> rows = collectInFileOrder(actual);
    assertThat(rows.size()).isPositive().isEqualTo(expected.size());
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      Reading reading = expected.get(i);
      Double value = row.getAs("value");
      // The generator multiplies by a resolution that a double cannot represent exactly.
      boolean isClose =
          value != null && reading.value() != null && Math.abs(value - reading.value()) < 1e-9;
      assertThat(
              new Reading(
                  row.getAs("parameter"),
                  isClose ? reading.value() : value,
                  row.getAs("text"),
                  row.getAs("unit"),
                  row.getAs("status")))
          .isEqualTo(reading);
    }
  }
}
