package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.createRead;
import static dev.bowyer.hdf5.Fixtures.selectDatasets;
import static dev.bowyer.hdf5.ReadAssertions.assertBadFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableMappingTest {
  private static Read selectGroup(String fixture, String path) {
    return createRead(fixture).option("group", path);
  }

  @Test
  void readsOnlyDatasetWithoutOptions() throws IOException {
    assertThat(createRead("prepended_user_block").run(SOURCE).column("x"))
        .containsExactly("a", "bc");
  }

  @Test
  void listsDatasetsWhenSelectionIsAmbiguous() {
    assertBadFile(
        createRead("readings"),
        "/flat, /grid, /id, /name. Select them with the option dataset or group.");
  }

  @Test
  void groupSelectsItsDatasetsAndBroadcastsScalars() throws IOException {
    Outcome outcome = selectGroup("granule", "BEAM1/").run(SOURCE);
    assertThat(outcome.columnNames()).containsExactly("gain", "lat", "lon");
    assertThat(outcome.rows()).containsExactly(List.of(10L, 0.0, 100.0), List.of(10L, 1.0, 101.0));
  }

  @Test
  void datasetPreservesOrderAndResolvesRelativePathsInGroup() throws IOException {
    assertThat(
            selectGroup("granule", "/BEAM0")
                .option("dataset", " lon , /META/version,lat,")
                .run(SOURCE)
                .rows())
        .containsExactly(List.of(100.0, "v1", 0.0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void wildcardConcatenatesMatchesWithPathColumn(int splitCount) throws IOException {
    Outcome outcome =
        selectDatasets("granule", "/BEAM*/lon,/BEAM*/gain,/META/version")
            .splitCount(splitCount)
            .run(SOURCE);
    assertThat(outcome.columnNames()).containsExactly("path", "lon", "gain", "version");
    assertThat(outcome.column("path"))
        .containsExactly("/BEAM0", "/BEAM1", "/BEAM1", "/BEAM2", "/BEAM2", "/BEAM2");
    assertThat(outcome.column("lon")).containsExactly(100.0, 100.0, 101.0, 100.0, 101.0, 102.0);
  }

  @Test
  void wildcardSkipsGroupsWithoutSelectedDataset() throws IOException {
    assertThat(selectDatasets("granule", "/*/gain").run(SOURCE).column("path"))
        .containsExactly("/BEAM0", "/BEAM1", "/BEAM2", "/shortcut");
  }

  @Test
  void wildcardSkipsGroupsWithoutAnyDataset() throws IOException {
    assertThat(selectGroup("empty_groups", "/run_*").run(SOURCE).rows())
        .containsExactly(List.of("/run_1", 0), List.of("/run_1", 1));
    assertBadFile(selectGroup("empty_groups", "/run_0"), "Cannot find a dataset in group /run_0.");
    assertBadFile(selectGroup("empty_groups", "/*_2"), "Cannot find a dataset in group /*_2.");
  }

  @Test
  void wildcardInLastComponentYieldsValueColumn() throws IOException {
    assertThat(selectDatasets("granule", "/BEAM0/l??").run(SOURCE).rows())
        .hasToString("[[/BEAM0/lat, 0.0, degrees_north], [/BEAM0/lon, 100.0, null]]");
    assertThat(selectDatasets("group_of_8000_links", "/many/*").run(SOURCE).column("value"))
        .hasSize(16_000);
  }

  @Test
  void datasetThatTheFileLacksIsAWarningUnlessItLacksAll() throws IOException {
    Outcome outcome = selectDatasets("day_1", "first_only,second_only").run(SOURCE);
    assertThat(outcome.columnNames()).containsExactly("first_only");
    assertThat(outcome.warnings()).singleElement().asString().contains("/second_only");
    assertThatThrownBy(() -> selectDatasets("day_1", "second_only").run(SOURCE))
        .isInstanceOfSatisfying(
            BadFileException.class, error -> assertThat(error.isMissingSelection()).isTrue());
  }

  @Test
  void numericSuffixesDoNotDependOnTheOrderInTheFile() throws IOException {
    assertThat(selectGroup("day_2", "/cases").run(SOURCE).columnNames())
        .containsExactly("t_2", "T");
    assertThat(selectDatasets("day_2", "cases/t,cases/T").run(SOURCE).columnNames())
        .containsExactly("t", "T_2");
  }

  @Test
  void copiesPandasBlockColumnsToFieldMetadata() throws IOException {
    assertThat(
            Fixtures.getMetadata(selectDatasets("day_2", "df/table").run(SOURCE), "values_block_0"))
        .containsEntry("pandas_columns", "altitude, speed");
  }

  @Test
  void pathFilterSkipsOtherMatches() throws IOException {
    Read read =
        selectGroup("granule", "/BEAM?")
            .filter("path", new Filter.Strings(Set.of("/BEAM1"), false));
    assertThat(read.run(SOURCE).column("gain")).containsExactly(10L, 10L);
  }

  @Test
  void prefixesCollidingColumnNames() throws IOException {
    assertThat(
            selectDatasets("granule", "/BEAM1/lat,/shortcut/lat,/BEAM1/lon")
                .run(SOURCE)
                .columnNames())
        .containsExactly("BEAM1_lat", "shortcut_lat", "lon");
  }

  @Test
  void groupSkipsNetcdfDimensionsAndNumbersCaseInsensitiveDuplicates() throws IOException {
    assertThat(selectGroup("granule", "/netcdf").run(SOURCE).columnNames())
        .containsExactly("T", "t_2");
  }

  @Test
  void copiesUnitsAndLongNameToFieldMetadata() throws IOException {
    assertThat(
            selectDatasets("granule", "/BEAM0/lat")
                .run(SOURCE)
                .schema()
                .findField("lat")
                .getMetadata())
        .isEqualTo(
            Map.of(
                "bowyer.id",
                "/BEAM0/lat",
                "units",
                "degrees_north",
                "long_name",
                "Latitude",
                "comment",
                "Latitude"));
  }

  @Test
  void rowDimsAllYieldsOneRowPerElement() throws IOException {
    Outcome outcome =
        selectDatasets("readings", "grid")
            .option("rowDims", "ALL")
            .option("rowIndex", "true")
            .run(SOURCE);
    assertThat(outcome.rows()).hasSize(4_000).element(9).isEqualTo(List.of(2L, 1L, 9));
  }

  @Test
  void selectionErrorsNameCauseAndRemedy() {
    assertBadFile(
        selectDatasets("granule", "/BEAM0/lat,/BEAM2/lon"),
        "1 rows in /BEAM0/lat; 3 rows in /BEAM2/lon");
    assertBadFile(
        selectDatasets("granule", "/beam1/Lat"),
        "Cannot find dataset /beam1/Lat. Similar paths: /BEAM1/lat, ");
    assertBadFile(
        selectDatasets("granule", "/BEAM*/lt"),
        "Cannot find dataset /BEAM*/lt. Similar paths: /BEAM0/lat, ");
    assertBadFile(
        selectDatasets("granule", "/BEAM0"),
        "Cannot read /BEAM0 as a dataset. It is a group. Select it with the option group");
    assertBadFile(
        selectGroup("granule", "/BEAM0/lat"), "It is a dataset. Select it with the option dataset");
    assertBadFile(
        selectDatasets("readings", "grid,id").option("rowDims", "2"),
        "2 axes of /id, whose shape is [1000]. Decrease rowDims");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rowDims|0|data|from 1 to 32, or all",
        "dataset|,|data|one or more comma-separated paths",
        "dataset|/a*/x,/b*/x|data|/a* and /b*/x. Expected paths that are identical up to their last wildcard",
        "group|/a|tree|Cannot set group (/a) with view (tree)",
        "dataset|a,b|tree|Cannot set dataset (a,b) with view (tree)",
        "rowDims|all|attributes|Cannot set rowDims (all) with view (attributes)",
        "coordinates|true|tree|Cannot set coordinates (true) with view (tree)",
        "rowIndex|true|tree|Cannot set rowIndex (true) with view (tree)"
      })
  void rejectsInvalidOptionsBeforeReading(
      String name, String value, String view, String expectedMessage) {
    assertThatThrownBy(
            () -> SOURCE.reader(new Options(Map.of(name, value, "view", view), Map.of())))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(expectedMessage);
  }

  @ParameterizedTest
  @CsvSource({
    "virtual, Virtual datasets are not supported",
    "bzip2, Filter bzip2 is not supported",
    "regions, Datatype region reference is not supported",
    "raw, External raw storage is not supported",
    "external, The external link to other.h5:/x is not supported",
    "loop, The soft link to /loop is in a cycle"
  })
  void namesUnsupportedFeatureInErrorAndInTree(String name, String expectedReason)
      throws IOException {
    assertBadFile(selectDatasets("readable_and_unsupported", name), expectedReason);
    Outcome tree = createRead("readable_and_unsupported").option("view", "tree").run(SOURCE);
    assertThat(tree.column("error").get(tree.column("path").indexOf("/" + name)))
        .asString()
        .contains(expectedReason);
  }

  @Test
  void unreadableGroupChildFailsOnlyIfItsColumnIsRequested() throws IOException {
    Outcome outcome = selectGroup("readable_and_unsupported", "/").columns("readable").run(SOURCE);
    assertThat(outcome.column("readable")).containsExactly(0, 1, 2, 3);
    assertThat(outcome.warnings()).singleElement().asString().startsWith("Skipped /external.");
    assertBadFile(selectGroup("readable_and_unsupported", "/"), "Cannot read /bzip2.");
  }

  @Test
  void recognizesSignatureWithAndWithoutUserBlock() {
    assertThat(SOURCE.recognises("a.bin", Fixtures.getFile("granule"))).isTrue();
    assertThat(SOURCE.recognises("a.mat", Fixtures.getFile("prepended_user_block"))).isTrue();
    assertThat(SOURCE.recognises("a.h5", new byte[4096])).isFalse();
  }
}
