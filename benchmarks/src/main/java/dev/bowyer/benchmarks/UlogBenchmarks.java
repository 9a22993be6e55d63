package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The ULog example, against a Python data source that uses pyulog and Arrow. */
final class UlogBenchmarks {
  private static final int FILE_COUNT = 64;

  /** Logs of about 8 MB, in which a fifth of the messages belong to the topic that is read. */
  private static final BenchmarkInput LOGS =
      new BenchmarkInput("ulog", FILE_COUNT * 32_000, UlogBenchmarks::writeLogs);

  private UlogBenchmarks() {}

  static List<Comparison> getComparisons() {
    JvmConfig bowyer = JvmConfig.named("Bowyer, ULog").withDependencies(UlogBenchmarks::buildJar);
    JvmConfig pyulog = JvmConfig.named("pyulog and Arrow").withPythonModule("pyulog_source");
    return List.of(
        Comparison.of(
                "ulog",
                "ULog example: one topic of many files, every column",
                createReader(bowyer, "ulog"),
                createReader(pyulog, "pyulog"))
            .withTargets(6, 10.0));
  }

  private static ReaderUnderTest createReader(JvmConfig jvm, String format) {
    return ReaderUnderTest.of(
        jvm.name(),
        jvm,
        LOGS,
        (spark, directory) ->
            spark
                .read()
                .format(format)
                .option("table", "vehicle_attitude")
                .load(directory.toString()));
  }

  private static List<Path> buildJar(BenchmarkConfig config) throws IOException {
    Subprocess.run(new ProcessBuilder(config.resolvePath("build-ulog").toString()));
    return List.of(config.resolvePath("target/ulog.jar"));
  }

  private static void writeLogs(BenchmarkConfig config, long rowCount, Path directory)
      throws IOException {
    Path script = config.resolvePath("../examples/ulog/src/test/python/synthetic_log.py");
    Subprocess.run(
        new ProcessBuilder(
            "python",
            script.toString(),
            directory.toString(),
            Integer.toString(FILE_COUNT),
            Long.toString(rowCount),
            Long.toString(config.seed())));
  }
}
