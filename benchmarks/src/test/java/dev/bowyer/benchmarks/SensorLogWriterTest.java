package dev.bowyer.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensorLogWriterTest {
  @Test
  void reproducesArchetypeSampleFile(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("readings.bin");
    SensorLogWriter.write(file, 1000, 1);
    assertThat(file).hasSameBinaryContentAs(Path.of("../native-template/samples/readings.bin"));
  }
}
