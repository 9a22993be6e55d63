package dev.bowyer.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a flight with {@code python/standalone_decoder.py}, whose process exits with this JVM.
 */
final class StandaloneDecoder implements ReaderUnderTest.QueryRunner {
  private final String decoderName;
  private @Nullable Process pythonProcess;

  StandaloneDecoder(String decoderName) {
    this.decoderName = decoderName;
  }

  @Override
  public QueryResult run(SparkSession spark, Path directory, Query query) throws IOException {
    if (pythonProcess == null) {
      pythonProcess =
          new ProcessBuilder("python", "-m", "standalone_decoder", decoderName)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    }
    pythonProcess
        .outputWriter(UTF_8)
        .append(directory.resolve(FlightInputs.RECORDING_FILE_NAME) + "\n")
        .flush();
    String line = pythonProcess.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException(
          "Cannot decode " + directory + " with " + decoderName + ": the Python process exited.");
    }
    return new QueryResult(Long.parseLong(line.substring(0, line.indexOf(' '))), line);
  }
}
