package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.getMetadata;
import static dev.bowyer.hdf5.Fixtures.selectDatasets;
import static dev.bowyer.hdf5.ReadAssertions.assertBadFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Covers the conversions for which {@link OracleTest} has no oracle. */
class PhysicalValueTest {
  private static Read selectValues(String name) {
    return selectDatasets("physical_values", name);
  }

  @Test
  void packedColumnHasUnitsOnlyIfItIsUnpacked() throws IOException {
    Outcome physical = selectValues("air").run(SOURCE);
    assertThat(physical.column("air")).containsExactly(27_315 * 0.01, null);
    assertThat(getMetadata(physical, "air")).containsEntry("units", "K");
    Outcome stored = selectValues("air").option("maskAndScale", "false").run(SOURCE);
    assertThat(stored.column("air")).containsExactly((short) 27_315, Short.MIN_VALUE);
    assertThat(getMetadata(stored, "air")).doesNotContainKey("units");
  }

  @Test
  void defaultFillValueIsDataOutsideNetcdf() throws IOException {
    assertThat(selectValues("default_fill").run(SOURCE).column("default_fill"))
        .containsExactly((short) -32_767);
  }

  @Test
  void unusableMaskAttributeIsAWarningAndUnusableScaleIsAnError() throws IOException {
    Outcome outcome = selectValues("unusable").run(SOURCE);
    assertThat(outcome.column("unusable")).containsExactly((short) 1, (short) 9);
    assertThat(outcome.warnings())
        .containsExactly(
            "Dataset /unusable: Ignored the attribute missing_value ('n/a'). Expected at most 64 numbers.",
            "Dataset /unusable: Ignored the attribute valid_min ([-1]). Expected a value of the stored type uint8.");
    assertBadFile(selectValues("two_scales"), "scale_factor: [1.0, 2.0]", "Set maskAndScale");
  }

  @Test
  void timeKeepsUnitsAndCalendarOnlyIfItStaysANumber() throws IOException {
    Outcome model = selectValues("model_time").run(SOURCE);
    assertThat(model.column("model_time")).containsExactly(3L);
    assertThat(getMetadata(model, "model_time")).containsEntry("calendar", "360_day");
    Read read = selectDatasets("day_2", "time");
    assertThat(getMetadata(read.run(SOURCE), "time")).doesNotContainKey("units");
    assertThat(getMetadata(read.option("decodeTimes", "false").run(SOURCE), "time"))
        .containsEntry("units", "hours since 2020-01-02");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4096})
  void timeOutsideTheTimestampRangeIsABadRecord(int batchSize) throws IOException {
    Outcome outcome = selectValues("overflow").batchSize(batchSize).run(SOURCE);
    assertThat(outcome.column("overflow")).containsExactly(List.of(0L), List.of(2_000_000L));
    assertThat(outcome.damage())
        .singleElement()
        .asString()
        .contains("row 1 of /overflow", "1.0E30", "decodeTimes=false");
  }

  @Test
  void invalidUtf8IsReadAsLatin1UnlessValuesAreAsStored() throws IOException {
    assertThat(selectValues("latin1").batchSize(1).run(SOURCE).column("latin1"))
        .containsExactly("ascii", "°C", "°C", "éæ");
    List<String> storedBytes = new ArrayList<>();
    selectValues("latin1")
        .option("maskAndScale", "false")
        .onBatch(batch ->
            storedBytes.add(HexFormat.of().formatHex(((VarCharVector) batch.getVector(0)).get(1))))
        .run(SOURCE);
    assertThat(storedBytes).containsExactly("b043");
  }

  @Test
  void notATimeInATimedeltaIsNull() throws IOException {
    assertThat(selectValues("lead").run(SOURCE).column("lead")).containsExactly(1L, null);
  }

  @ParameterizedTest
  @CsvSource({
    "noleap, calendars/noleap",
    "noleap, calendars/365_day",
    "all_leap, calendars/all_leap",
    "all_leap, calendars/366_day"
  })
  void calendarSynonymsHaveOneName(String expectedCalendar, String path) throws IOException {
    assertThat(selectValues(path).run(SOURCE).schema().getFields().get(0).getMetadata())
        .containsEntry("calendar", expectedCalendar);
  }

  @Test
  void netcdfCharactersStaySeparateIfValuesAreAsStored() throws IOException {
    Read read = selectDatasets("netcdf_strings", "title").option("maskAndScale", "false");
    assertThat(read.run(SOURCE).column("title")).containsExactly("ok");
    assertThat(read.option("decodeTimes", "false").run(SOURCE).column("title"))
        .containsExactly("o", "k", "");
  }

  @Test
  void fp8E4m3HasNoInfinity() throws IOException {
    assertThat(selectValues("e4m3").run(SOURCE).column("e4m3"))
        .containsExactly(1f, 256f, -448f, Float.NaN);
  }

  @Test
  void lastChunkMayLackItsPaddingButNoElement() throws IOException {
    assertThat(selectValues("unpadded").run(SOURCE).column("unpadded"))
        .containsExactly(0, 1, 2, 3, 4, 5);
    Outcome outcome = selectValues("incomplete").run(SOURCE);
    assertThat(outcome.column("incomplete")).containsExactly(0, 1, 2, 3);
    assertThat(outcome.damage()).singleElement().asString().contains("decoded chunk size: 4");
  }

  @Test
  void decodesMatlabEncodings() throws IOException {
    Outcome empty = selectDatasets("matlab", "empty").run(SOURCE);
    assertThat(empty.rows()).isEmpty();
    assertThat(empty.schema().toString()).contains("List<element: FloatingPoint(SINGLE)>");
    assertThat(selectDatasets("matlab", "text").run(SOURCE).column("text"))
        .containsExactly("°ft🛩");
    assertThat(selectDatasets("matlab", "matrix,lines,text").batchSize(1).run(SOURCE).rows())
        .containsExactly(
            List.of(List.of(1.0, 3.0), "abc", "°ft🛩"), List.of(List.of(2.0, 4.0), "de ", "°ft🛩"));
    assertBadFile(selectDatasets("matlab", "date"), "MATLAB objects", "class datetime");
  }
}
