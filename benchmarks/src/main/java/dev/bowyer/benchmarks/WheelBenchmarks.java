package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.FlightInputs.FLIGHT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Benchmarks of the jar against the PySpark data source baseline, which is the same decoder's
 * wheel, and of the wheel without Spark.
 */
final class WheelBenchmarks {
  private static final String BASELINE_NAME = "PySpark data source baseline";

  static final JvmConfig WHEEL_JVM =
      createWheelJvm(
              BASELINE_NAME,
              "arinc429",
              config -> List.of(config.resolvePath("../formats/arinc429")))
          .withPythonModule("payload_views")
          .withPythonModule("stored_words");
  private static final JvmConfig SAMPLE_WHEEL_JVM =
      createWheelJvm(
          BASELINE_NAME + ", sample",
          "sample",
          config ->
              List.of(
                  ArchetypeBenchmarks.buildProject(config, ArchetypeBenchmarks.FORMAT, "rust")));

  static final ReaderUnderTest WORDS =
      ReaderUnderTest.of(
          BASELINE_NAME + ", words",
          WHEEL_JVM,
          FLIGHT,
          FlightInputs.createWordsLoader("bowyer_arinc429"));
  private static final ReaderUnderTest PARAMETERS =
      ReaderUnderTest.of(
          BASELINE_NAME + ", parameters",
          WHEEL_JVM,
          FLIGHT,
          FlightInputs.createParametersLoader("bowyer_arinc429"));

  private static final ReaderUnderTest SAMPLE =
      ReaderUnderTest.of(
          BASELINE_NAME + ", sample",
          SAMPLE_WHEEL_JVM,
          ArchetypeBenchmarks.SENSOR_LOG,
          ArchetypeBenchmarks.createLoader("bowyer_" + ArchetypeBenchmarks.FORMAT));

  private static final ReaderUnderTest PYTHON_UPPER_BOUND =
      ReaderUnderTest.of(
          "Upper bound of a Python source, words",
          JvmConfig.named("Upper bound of a Python source")
              .withPythonModule("repeated_batch_source"),
          Arinc429Benchmarks.UPPER_BOUND_WORDS.input(),
          (spark, directory) ->
              spark.read().format("python_repeated_batch").load(directory.toString()));

  private static final ReaderUnderTest STANDALONE_WHEEL =
      new ReaderUnderTest(
          "The wheel without Spark", WHEEL_JVM, FLIGHT, new StandaloneDecoder("wheel"));
  private static final ReaderUnderTest THREADED_WHEEL =
      new ReaderUnderTest(
          "The wheel on threads", WHEEL_JVM, FLIGHT, new StandaloneDecoder("wheel-threads"));
  private static final ReaderUnderTest PYCHAPTER10 =
      new ReaderUnderTest(
          "pychapter10",
          WHEEL_JVM,
          ReaderBenchmarks.SHORT_FLIGHT,
          new StandaloneDecoder("pychapter10"));

  private WheelBenchmarks() {}

  static List<Comparison> getComparisons() {
    ReaderUnderTest words = Arinc429Benchmarks.WORDS;
    ReaderUnderTest parameters = Arinc429Benchmarks.PARAMETERS;
    return List.of(
        Comparison.of("words", "Words, every column", words, WORDS).withTargets(9, 16.0),
        Comparison.of(
                "parameters", "Parameters of 500 definitions, every column", parameters, PARAMETERS)
            .withTargets(9, 16.0),
        Comparison.of("one-label", "One label", words, WORDS)
            .withQueries(Arinc429Benchmarks.ONE_LABEL)
            .withTargets(30, 60.0),
        Comparison.of("one-parameter", "One parameter", parameters, PARAMETERS)
            .withQueries(Arinc429Benchmarks.ONE_PARAMETER)
            .withTargets(30, 60.0),
        Comparison.of(
                "sample",
                "The archetype's sample in Rust, every column",
                ArchetypeBenchmarks.RUST,
                SAMPLE)
            .withTargets(4, 6.0),
        Comparison.of(
                "transport", "Words through the wheel, every column", WORDS, PYTHON_UPPER_BOUND)
            .withResultCheck(UpperBoundBaseline.createRowCountCheck(PYTHON_UPPER_BOUND)),
        Comparison.of(
                "no-spark",
                "Chapter 10 to words, one core, no Spark",
                STANDALONE_WHEEL,
                PYCHAPTER10)
            .withQueries(Query.EVERY_COLUMN)
            .withResultCheck(
                new ResultCheck.EqualResults(
                    PYCHAPTER10,
                    STANDALONE_WHEEL.copyWith(
                        "The wheel, short flight", WHEEL_JVM, ReaderBenchmarks.SHORT_FLIGHT)))
            .withTargets(200, 500.0),
        Comparison.of(
                "wheel-threads",
                "Chapter 10 to words, two cores, no Spark",
                THREADED_WHEEL,
                STANDALONE_WHEEL)
            .withQueries(Query.EVERY_COLUMN)
            .withTargets(1.7, 1.9));
  }

  /** Returns a JVM whose {@code PYTHONPATH} has only the wheels of {@code projects}. */
  private static JvmConfig createWheelJvm(
      String name, String directoryName, JvmConfig.DependencyBuilder projects) {
    return JvmConfig.named(name)
        .withPythonModule("wheel_source")
        .withDependencies(
            config -> List.of(installWheels(config, directoryName, projects.build(config))));
  }

  private static Path installWheels(BenchmarkConfig config, String name, List<Path> projects)
      throws IOException {
    Path directory = config.resolvePath("target/wheels/" + name);
    FileUtils.deleteDirectory(directory.toFile());
    ProcessBuilder pip =
        new ProcessBuilder("pip", "install", "-q", "--no-deps", "--target=" + directory);
    projects.forEach(project -> pip.command().add(project.toString()));
    pip.environment()
        .put("CARGO_BUILD_BUILD_DIR", config.resolvePath("../target/cargo").toString());
    Subprocess.run(pip);
    return directory;
  }
}
