package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.getMetadata;
import static dev.bowyer.hdf5.Fixtures.selectDatasets;
import static dev.bowyer.hdf5.ReadAssertions.assertBadFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Covers escapes, and wildcard matches that differ in type, units or size. */
class WildcardTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "names/valid\\?|[[1]]",
        "names/valid?|[[/names/valid2, 2], [/names/valid?, 1]]",
        "names/a\\*?|[[/names/a*1, 4]]",
        "'names/padded ,names/valid2 '|[[3, 2]]"
      })
  void selectsNamesWithSpecialCharacters(String paths, String expectedRows) throws IOException {
    assertThat(selectDatasets("physical_values", paths).run(SOURCE).rows())
        .hasToString(expectedRows);
  }

  @Test
  void differingUnitsGoIntoAColumn() throws IOException {
    Outcome outcome = selectDatasets("channels", "/a*/data").run(SOURCE);
    assertThat(outcome.columnNames()).containsExactly("path", "data", "units");
    assertThat(outcome.rows())
        .containsExactly(List.of("/airspeed", 250.5, "kt"), List.of("/altitude", 9000.0, "ft"));
    assertThat(getMetadata(outcome, "data")).containsOnlyKeys("bowyer.id");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "small|Int(16, true)|[1, -2, 255]",
        "single|FloatingPoint(SINGLE)|[[1.0, 2.0], [0.5]]",
        "decimal|Decimal(20, 0, 128)|[-1, 18446744073709551615]"
      })
  void numbersWidenToTheNarrowestCommonType(String prefix, String expectedType, String expected)
      throws IOException {
    Outcome outcome = selectDatasets("channels", "/types/" + prefix + "_*").run(SOURCE);
    assertThat(outcome.schema().findField("value").toString()).contains(expectedType);
    assertThat(outcome.column("value")).hasToString(expected);
  }

  @Test
  void integerThatADoubleCannotHoldIsABadRecord() throws IOException {
    Outcome outcome = selectDatasets("channels", "/*/data").run(SOURCE);
    assertThat(outcome.column("data")).containsExactly(250.5, 9000.0, 0x1p53, -3.0, 1.0);
    assertThat(outcome.damage())
        .singleElement()
        .asString()
        .contains("row 1 of /counter/data", "9007199254740993");
  }

  @Test
  void rejectsMatchesOfIncompatibleTypesOrCalendars() {
    assertBadFile(
        selectDatasets("channels", "/types/text_*"),
        "column value is int64 for /types/text_0, but string(1) for /types/text_1");
    assertBadFile(
        selectDatasets("channels", "/calendars/*"), "calendar 'noleap'", "calendar '360_day'");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void matchWithOversizedRowsIsOneBadRecordWithOrWithoutAFilter(int splitCount) throws IOException {
    Read read = selectDatasets("channels", "/rows/*").splitCount(splitCount);
    Outcome outcome = read.run(SOURCE);
    assertThat(outcome.column("path")).containsExactly("/rows/b");
    assertThat(outcome.damage()).singleElement().asString().contains("/rows/a", "64 MiB");
    Outcome filtered =
        read.filter("path", new Filter.Strings(Set.of("/rows/b"), false)).run(SOURCE);
    assertThat(filtered.rows()).isEqualTo(outcome.rows());
  }
}
