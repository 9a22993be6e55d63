package dev.bowyer.sdk.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecompressedSourceTest {
  private static final int READ_SIZE = 100_000;
  private static final String DEFAULT_SPILL_DIRECTORY = System.getProperty("java.io.tmpdir");

  private final Random random = new Random(1);
  private final byte[] content = new byte[3_000_000];
  private int passCount;
  private Path file;
  private Path spillDirectory;

  @BeforeEach
  void writeFile(@TempDir Path directory) throws IOException {
    random.nextBytes(content);
    file = directory.resolve("content.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(content);
    }
    spillDirectory = directory.resolve("spill");
  }

  @AfterEach
  void restoreSpillDirectory() {
    System.setProperty("java.io.tmpdir", DEFAULT_SPILL_DIRECTORY);
  }

  @Test
  void randomReadsTakeAConstantNumberOfPassesAndLeaveNoFile() throws IOException {
    Files.createDirectory(spillDirectory);
    try (DecompressedSource source = openSource()) {
      for (int i = 0; i < 300; i++) {
        assertReadsContent(source, random.nextInt(content.length + 1000));
      }
      assertThat(source.length()).isEqualTo(content.length);
    }
    assertThat(passCount).isLessThanOrEqualTo(6);
    assertThat(spillDirectory).isEmptyDirectory();
  }

  /** A spill would fail, because its directory does not exist. */
  @Test
  void headLengthAndForwardReadsDoNotSpill() throws IOException {
    try (DecompressedSource source = openSource()) {
      assertReadsContent(source, 0);
      assertReadsContent(source, 0);
      assertThat(source.length()).isEqualTo(content.length);
      assertReadsContent(source, 0);
      for (int position = 0; position <= content.length; position += READ_SIZE) {
        assertReadsContent(source, position);
      }
    }
  }

  @Test
  void spillFailureNamesTheDirectoryAndARemedy() throws IOException {
    try (DecompressedSource source = openSource()) {
      assertThatThrownBy(() -> readBackward(source, content.length))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(spillDirectory.toString(), "decompress the file first");
      assertThat(source.getError()).isEmpty();
    }
  }

  @Test
  void truncatedContentEndsAtTheSameOffsetAfterASpill() throws IOException {
    Files.createDirectory(spillDirectory);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 2_000_000));
    try (DecompressedSource source = openSource()) {
      int length = (int) source.length();
      readBackward(source, length);
      assertThat(source.read(length - 10, new byte[100], 100)).isEqualTo(10);
      assertThat(source.getError()).isPresent();
    }
  }

  private DecompressedSource openSource() throws IOException {
    FileSystem fileSystem = FileSystem.getLocal(new Configuration());
    System.setProperty("java.io.tmpdir", spillDirectory.toString());
    Codec codec =
        new Codec(
            ".gz",
            compressed -> {
              passCount++;
              return new GZIPInputStream(compressed, 1 << 16);
            });
    return new DecompressedSource(fileSystem, new org.apache.hadoop.fs.Path(file.toUri()), codec);
  }

  private void readBackward(DecompressedSource source, int end) throws IOException {
    for (int position = end - READ_SIZE; position >= 0; position -= READ_SIZE) {
      assertReadsContent(source, position);
    }
  }

  private void assertReadsContent(DecompressedSource source, int position) throws IOException {
    byte[] actual = new byte[READ_SIZE];
    int count = source.read(position, actual, READ_SIZE);
    int start = Math.min(position, content.length);
    int end = Math.min(position + READ_SIZE, content.length);
    assertThat(Arrays.mismatch(actual, 0, count, content, start, end)).isEqualTo(-1);
  }
}
