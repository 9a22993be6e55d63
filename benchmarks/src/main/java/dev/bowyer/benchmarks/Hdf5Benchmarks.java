package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Benchmarks of HDF5 tables, against Python data sources that use Arrow with h5py or xarray. */
final class Hdf5Benchmarks {
  private static final String FILE_NAME = "table.h5";
  private static final long ROW_COUNT = 40_000_000;
  private static final long REDUCED_ROW_COUNT = ROW_COUNT / 4;
  private static final JvmConfig BOWYER_JVM = JvmConfig.named("Bowyer, HDF5");
  private static final JvmConfig PYTHON_JVM =
      JvmConfig.named("h5py and xarray")
          .withPythonModule("hdf5_source")
          .withPythonModule("xarray_source");

  private Hdf5Benchmarks() {}

  static List<Comparison> getComparisons() {
    return List.of(
        createComparison("hdf5", "contiguous", ROW_COUNT).withTargets(6, 10.0),
        createComparison("hdf5", "lz4", ROW_COUNT).withTargets(6, 10.0),
        createComparison("hdf5", "compound", ROW_COUNT).withTargets(6, 10.0),
        createComparison("hdf5-gzip", "gzip", ROW_COUNT).withTargets(2.5, 4.0),
        createTidyComparison().withTargets(4, 8.0),
        createComparison("hdf5-other", "zstd", REDUCED_ROW_COUNT),
        createComparison("hdf5-other", "blosc", REDUCED_ROW_COUNT),
        createComparison("hdf5-other", "small-chunks", REDUCED_ROW_COUNT),
        createComparison("hdf5-other", "huge-chunks", REDUCED_ROW_COUNT),
        createComparison("hdf5-other", "wide", REDUCED_ROW_COUNT / 5),
        createComparison("hdf5-other", "arrays", REDUCED_ROW_COUNT),
        createComparison("hdf5-other", "strings", REDUCED_ROW_COUNT));
  }

  /** Compares the readers on a {@code kind} of table that {@code hdf5_files.py} writes. */
  private static Comparison createComparison(String benchmarkName, String kind, long rowCount) {
    BenchmarkInput input =
        new BenchmarkInput(
            "hdf5-" + kind,
            rowCount,
            (config, size, directory) ->
                writeFile(config, "hdf5_files.py", directory, List.of(kind), size));
    return Comparison.of(
        benchmarkName,
        "HDF5 " + kind + ", every column",
        ReaderUnderTest.of(
            "Bowyer, HDF5 " + kind, BOWYER_JVM, input, createRootGroupLoader("hdf5")),
        ReaderUnderTest.of(
            "h5py and Arrow, " + kind, PYTHON_JVM, input, createRootGroupLoader("h5py")));
  }

  /** Compares the readers on a grid with its coordinates, as time, lat, lon and air. */
  private static Comparison createTidyComparison() {
    BenchmarkInput input =
        new BenchmarkInput(
            "netcdf-grid",
            ROW_COUNT,
            (config, size, directory) ->
                writeFile(config, "netcdf_grid.py", directory, List.of(), size));
    return Comparison.of(
        "hdf5-tidy",
        "A netCDF grid as a tidy table, every column",
        ReaderUnderTest.of("Bowyer, netCDF grid", BOWYER_JVM, input, createGridLoader("hdf5")),
        ReaderUnderTest.of(
            "xarray and Arrow, grid", PYTHON_JVM, input, createGridLoader("xarray")));
  }

  private static ReaderUnderTest.TableLoader createGridLoader(String format) {
    return createLoader(format, Map.of("dataset", "air", "rowDims", "all", "coordinates", "true"));
  }

  private static ReaderUnderTest.TableLoader createRootGroupLoader(String format) {
    return createLoader(format, Map.of("group", "/"));
  }

  private static ReaderUnderTest.TableLoader createLoader(
      String format, Map<String, String> options) {
    return (spark, directory) ->
        spark.read().format(format).options(options).load(directory.resolve(FILE_NAME).toString());
  }

  /** Runs {@code python SCRIPT FILE ARGUMENTS ROW_COUNT SEED}. */
  private static void writeFile(
      BenchmarkConfig config, String script, Path directory, List<String> arguments, long rowCount)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add("python");
    command.add(config.resolvePath("python/" + script).toString());
    command.add(directory.resolve(FILE_NAME).toString());
    command.addAll(arguments);
    command.addAll(List.of(Long.toString(rowCount), Long.toString(config.seed())));
    Subprocess.run(new ProcessBuilder(command));
  }
}
