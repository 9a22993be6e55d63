package dev.bowyer.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.FileUtils;

/**
 * A directory of generated files. It is written before timing starts and reused by later runs.
 *
 * @param fullSize the word or row count at scale 1, from which throughput is computed
 */
record BenchmarkInput(String name, long fullSize, Writer writer) {
  @FunctionalInterface
  interface Writer {
    /** Writes the files into the empty {@code directory}. It can use Spark and other inputs. */
    void write(BenchmarkConfig config, long size, Path directory) throws IOException;
  }

  /** Returns the word or row count at the scale of {@code config}. */
  long getScaledSize(BenchmarkConfig config) {
    return Math.max(1, Math.round(fullSize * config.scale()));
  }

  /** Returns the directory, after generating it if it does not exist. */
  Path ensureGenerated(BenchmarkConfig config) {
    long scaledSize = getScaledSize(config);
    Path directory =
        config.resolvePath(
            String.format(
                Locale.ROOT,
                "target/inputs/seed-%d-labels-%d/%s-%d",
                config.seed(),
                config.labelCount(),
                name,
                scaledSize));
    if (!Files.exists(directory)) {
      System.err.println("Generating " + directory.getFileName());
      // Renamed on completion, so that a later run never uses an incomplete directory.
      Path stagingDirectory = Path.of(directory + ".partial");
      try {
        FileUtils.deleteDirectory(stagingDirectory.toFile());
        writer.write(config, scaledSize, Files.createDirectories(stagingDirectory));
        Files.move(stagingDirectory, directory);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return directory;
  }
}
