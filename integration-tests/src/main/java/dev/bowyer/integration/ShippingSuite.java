package dev.bowyer.integration;

import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Loads the released native library in a JVM whose temporary directory is mounted noexec. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShippingSuite {
  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final RecordingDirectory recordings;

  ShippingSuite() throws IOException {
    recordings = new RecordingDirectory(createDirectory("input"));
    recordings.addRecording("a.c10", 10_000, 0);
  }

  @Test
  void hdf5NeedsNoExecutableDirectory() {
    Hdf5Sample.assertRows(Hdf5Sample.loadRows(spark));
  }

  @Test
  void unsupportedPlatformErrorListsTheSupportedOnes() {
    assertThat(catchErrorOnPlatform("Linux", "riscv64"))
        .hasMessageContainingAll(
            "linux-riscv64", "linux-x86-64, linux-aarch64, darwin-aarch64", "Run Spark on");
  }

  @Test
  void missingLibraryErrorExplainsHowToAddIt() {
    assertThat(catchErrorOnPlatform("Windows 11", "amd64"))
        .hasMessageContainingAll("no native library for win32-x86-64", "pack that platform's");
  }

  @Test
  void noexecErrorNamesTheDirectoryAndTheRemedy() {
    assertThatThrownBy(this::readRecordings)
        .hasMessageContainingAll(
            System.getProperty("java.io.tmpdir"), "noexec", "-Djava.io.tmpdir=DIR");
  }

  /** This runs last, because the library stays loaded. */
  @Test
  @Order(Integer.MAX_VALUE)
  void loadsFromAnotherDirectoryAndLeavesNoFile() throws IOException {
    Path libraryDirectory = createDirectory("libraries");
    System.setProperty("java.io.tmpdir", libraryDirectory.toString());
    readRecordings();
    assertThat(libraryDirectory).isDirectoryNotContaining("glob:**/bowyer*");
  }

  private void readRecordings() {
    recordings.assertRows(RecordingDirectory.createReader(spark).load(recordings.getPath()));
  }

  private Throwable catchErrorOnPlatform(String osName, String architecture) {
    String originalOsName = System.setProperty("os.name", osName);
    String originalArchitecture = System.setProperty("os.arch", architecture);
    try {
      return catchThrowable(this::readRecordings);
    } finally {
      System.setProperty("os.name", originalOsName);
      System.setProperty("os.arch", originalArchitecture);
    }
  }
}
