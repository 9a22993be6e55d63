package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Benchmarks of the unmodified sample connectors that the archetype generates. */
final class ArchetypeBenchmarks {
  static final String FORMAT = "acmelog";
  static final BenchmarkInput SENSOR_LOG =
      new BenchmarkInput(
          "sensor-log",
          30_000_000,
          (config, size, directory) ->
              SensorLogWriter.write(directory.resolve("readings.bin"), size, config.seed()));

  static final ReaderUnderTest RUST = createReader("Generated Rust decoder", FORMAT, "rust");
  private static final ReaderUnderTest JAVA =
      createReader("Generated Java decoder", "acmejava", "java");

  private static final Set<String> BUILT_FORMATS = new HashSet<>();

  private ArchetypeBenchmarks() {}

  static List<Comparison> getComparisons() {
    return List.of(
        Comparison.of("sample", "The archetype's sample in Java, every column", JAVA, RUST)
            .withTargets(0.6, 0.8));
  }

  static ReaderUnderTest.TableLoader createLoader(String format) {
    return (spark, directory) -> spark.read().format(format).load(directory.toString());
  }

  /** Generates a project, builds its jar once per run, and returns the project directory. */
  static Path buildProject(BenchmarkConfig config, String format, String language)
      throws IOException {
    String script = config.resolvePath("build-sample").toString();
    if (BUILT_FORMATS.add(format)) {
      Subprocess.run(new ProcessBuilder(script, format, language));
    }
    return config.resolvePath("target/generated/" + format);
  }

  private static ReaderUnderTest createReader(String name, String format, String language) {
    JvmConfig jvm =
        JvmConfig.named(name)
            .withDependencies(
                config -> List.of(buildProject(config, format, language).resolve("connector.jar")));
    return ReaderUnderTest.of(name, jvm, SENSOR_LOG, createLoader(format));
  }
}
