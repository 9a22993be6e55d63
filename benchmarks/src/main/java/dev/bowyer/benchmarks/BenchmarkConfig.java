package dev.bowyer.benchmarks;

import java.nio.file.Path;

/**
 * The command-line settings of a run.
 *
 * @param baseDirectory the {@code benchmarks} directory
 * @param scale multiplies the size of every input
 */
record BenchmarkConfig(String baseDirectory, double scale, long seed, int labelCount) {
  private static final double WARM_UP_FRACTION = 0.1;

  /** Returns the configuration of the smaller inputs on which a JVM warms up. */
  BenchmarkConfig forWarmUp() {
    return new BenchmarkConfig(baseDirectory, scale * WARM_UP_FRACTION, seed, labelCount);
  }

  /** Resolves {@code relativePath} against {@code baseDirectory}. */
  Path resolvePath(String relativePath) {
    return Path.of(baseDirectory, relativePath);
  }
}
