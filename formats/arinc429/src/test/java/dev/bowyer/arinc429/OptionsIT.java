package dev.bowyer.arinc429;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.TestSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Validation of the options of the {@code arinc429} source. */
class OptionsIT {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "year, 11, 1900",
    "yearFromPath, (19, regular expression",
    "container, chapter11, chapter10"
  })
  void invalidValueIsRejectedOnDriver(String name, String value, String expectedHint) {
    assertThatThrownBy(() -> TestSpark.read(directory, name + "=" + value))
        .hasMessageContainingAll(name, value, expectedHint);
  }
}
