package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.createRead;
import static dev.bowyer.hdf5.Fixtures.getMetadata;
import static dev.bowyer.hdf5.Fixtures.selectDatasets;
import static dev.bowyer.hdf5.ReadAssertions.assertInvalidSelection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Covers pairing and broadcasting. {@link OracleTest} compares tidy tables with xarray. */
class DimensionTest {
  private static Read selectGrid(String fixture, String paths) {
    return selectDatasets(fixture, paths).option("rowDims", "all");
  }

  private static long parseMicros(String time) {
    return Instant.parse(time).toEpochMilli() * 1000;
  }

  @Test
  void namedScalesAreBroadcastInAnyOrder() throws IOException {
    assertThat(selectGrid("dimensions", "x,u,y").run(SOURCE).rows())
        .containsExactly(
            List.of(100L, 0, 10L),
            List.of(110L, 1, 10L),
            List.of(100L, 2, 20L),
            List.of(110L, 3, 20L));
  }

  @Test
  void coordinatesAddsEachScaleOfTheRowAxesOnce() throws IOException {
    Read read = selectDatasets("dimensions", "u,y").option("coordinates", "true");
    assertThat(read.run(SOURCE).columnNames()).containsExactly("y", "y_km", "u");
    assertThat(read.option("rowDims", "2").option("rowIndex", "true").run(SOURCE).columnNames())
        .containsExactly("index_0", "index_1", "y", "y_km", "x", "u");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dimensions|u,v|all|Cannot pair /v with the other datasets: its axis 0 is the dimension /x, and theirs is /y",
        "dimensions|x,u|1|Cannot pair /x with",
        "dimensions|labelled_u,labelled_v|1|its axis 0 is the dimension x, and theirs is y",
        "dimensions|square,x|all|occurs once and in order in those of the rows, [/x, /x]",
        "dimensions|unnamed,x|all|Cannot form rows from 2 axes of /x",
        "netcdf_grid|air,transposed|all|each of its dimensions, [/lon, /lat]",
        "readings|grid,id|all|Broadcasting needs named dimensions",
        "netcdf_grid|time,lat,absent|all|The shape of the rows is unknown without /absent",
        "netcdf_grid|time,absent|2|The shape of the rows is unknown without /absent",
        "netcdf_grid|absent,zonal|all|The shape of the rows is unknown without /absent",
        "netcdf_grid|lat,air|1|set rowDims=all",
        "netcdf_grid|bounds|1|It is a netCDF dimension without a variable"
      })
  void rejectsDatasetsThatCannotBePaired(
      String fixture, String paths, String rowDims, String expectedMessage) {
    assertInvalidSelection(
        selectDatasets(fixture, paths).option("rowDims", rowDims), expectedMessage);
  }

  @Test
  void missingDatasetIsAllowedIfTheRowsHaveEveryCoordinate() throws IOException {
    assertThat(selectGrid("netcdf_grid", "absent,air").run(SOURCE).rows()).hasSize(300);
  }

  /** The SDK compares this metadata between files, as {@link DirectoryIT} shows. */
  @ParameterizedTest
  @CsvSource({"u, y, x", "v, x, y", "labelled_u, y, x", "labelled_v, x, y"})
  void metadataHasTheAxisOrderOnlyWhereItChangesAColumn(
      String name, String firstDimension, String secondDimension) throws IOException {
    assertThat(getMetadata(selectDatasets("dimensions", name).run(SOURCE), name))
        .containsEntry("row_dimensions", firstDimension)
        .containsEntry("array_dimensions", secondDimension);
    Outcome cells = selectGrid("dimensions", name).option("rowIndex", "true").run(SOURCE);
    assertThat(getMetadata(cells, "index_0")).containsEntry("row_dimensions", firstDimension);
    assertThat(getMetadata(cells, name))
        .containsEntry("row_dimensions", "x, y")
        .doesNotContainKey("array_dimensions");
  }

  @Test
  void datasetWithoutDimensionsIsPairedByPosition() throws IOException {
    assertThat(selectGrid("dimensions", "u,unnamed").run(SOURCE).rows()).hasSize(4);
  }

  @Test
  void variableWithTheNameOfADimensionHasThatNameEverywhere() throws IOException {
    String fixture = "netcdf_unlimited_dimensions";
    assertThat(createRead(fixture).option("group", "/").run(SOURCE).columnNames())
        .contains("level");
    assertThat(selectDatasets(fixture, "lev*").run(SOURCE).rows().get(8))
        .containsExactly("/level", 8);
  }

  @Test
  void missingTailOnAnInnerAxisIsNull() throws IOException {
    List<Object> values =
        selectGrid("netcdf_unlimited_dimensions", "g/inner").run(SOURCE).column("inner");
    assertThat(values).hasSize(5 * 40);
    assertThat(values.subList(45, 49)).containsExactly(12, 13, null, null);
  }

  @Test
  void missingTailOfABroadcastCoordinateIsNull() throws IOException {
    Outcome outcome =
        selectGrid("netcdf_unlimited_dimensions", "longest")
            .option("coordinates", "true")
            .run(SOURCE);
    assertThat(outcome.rows().subList(149, 151)).hasToString("[[29.0, 149], [null, 150]]");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void rangeOnFirstCoordinateSkipsChunks(int splitCount) throws IOException {
    Filter.Range range =
        new Filter.Range(parseMicros("2020-01-02T05:00:00Z"), parseMicros("2020-01-02T07:30:00Z"));
    Read read = selectGrid("netcdf_grid", "time,air").splitCount(splitCount);
    List<List<Object>> allRows = read.run(SOURCE).rows();
    Outcome outcome = read.filter("time", new Filter.Integers(List.of(range))).run(SOURCE);
    assertThat(outcome.rows()).isEqualTo(allRows.subList(4 * 15, 6 * 15));
    assertThat(outcome.counts()).containsEntry("chunks_read", 2L);
  }

  @Test
  void filterOnAnotherCoordinateSkipsNothing() throws IOException {
    Filter filter = new Filter.Integers(List.of(new Filter.Range(7, 7)));
    Outcome outcome =
        selectGrid("netcdf_grid", "lon,air").filter("lon", filter).batchSize(4).run(SOURCE);
    assertThat(outcome.rows()).hasSize(300);
    assertThat(outcome.counts()).containsEntry("chunks_read", 3L + 20);
  }

  @ParameterizedTest
  @CsvSource({"1, 4096", "4, 3"})
  void corruptChunkOfACoordinateDropsItsRowsAndIsReportedOnce(int splitCount, int batchSize)
      throws IOException {
    byte[] file = Fixtures.getFile("netcdf_grid");
    file[Fixtures.findOffsets(file, new byte[] {14, 0, 0, 0, 21, 0, 0, 0})[0]] ^= 1;
    Outcome outcome =
        createRead(file)
            .option("dataset", "lon,air")
            .option("rowDims", "all")
            .splitCount(splitCount)
            .batchSize(batchSize)
            .run(SOURCE);
    assertThat(outcome.column("lon")).hasSize(180).containsOnly(0, 7, 28);
    assertThat(outcome.damage()).singleElement().asString().contains("rows 2 to 3 of /lon");
  }
}
