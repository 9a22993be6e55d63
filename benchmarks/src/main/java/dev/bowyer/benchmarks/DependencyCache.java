package dev.bowyer.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Records the jars and wheels that were built for each JVM, so that a later run can reuse them. */
final class DependencyCache {
  private DependencyCache() {}

  /** Builds the dependencies of {@code jvm}, and records their paths. */
  static List<Path> build(BenchmarkConfig config, JvmConfig jvm) throws IOException {
    List<Path> paths = jvm.dependencyBuilder().build(config);
    Path listFile = getListFile(config, jvm);
    Files.createDirectories(requireNonNull(listFile.getParent()));
    Files.write(listFile, paths.stream().map(Path::toString).toList());
    return paths;
  }

  /** Returns the recorded dependencies of {@code jvm}, or builds them if there are none. */
  static List<Path> getOrBuild(BenchmarkConfig config, JvmConfig jvm) throws IOException {
    Path listFile = getListFile(config, jvm);
    return Files.exists(listFile)
        ? Files.readAllLines(listFile).stream().map(Path::of).toList()
        : build(config, jvm);
  }

  private static Path getListFile(BenchmarkConfig config, JvmConfig jvm) {
    return config.resolvePath("target/dependencies/" + jvm.name().replaceAll("\\W+", "-") + ".txt");
  }
}
