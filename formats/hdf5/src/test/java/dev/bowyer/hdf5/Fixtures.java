package dev.bowyer.hdf5;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.sdk.testing.Read;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The synthetic files that src/test/python/write_fixtures.py generates. */
final class Fixtures {
  static final Hdf5Source SOURCE = new Hdf5Source();

  /** Fails a test in which a corrupt size field causes a large allocation. */
  private static final long ARROW_MEMORY_LIMIT = 160 << 20;

  private static final Map<String, byte[]> ENTRIES = loadEntries();

  private Fixtures() {}

  private static Map<String, byte[]> loadEntries() {
    Map<String, byte[]> entries = new TreeMap<>();
    try (ZipInputStream zip =
        new ZipInputStream(Fixtures.class.getResourceAsStream("/fixtures.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        entries.put(entry.getName(), zip.readAllBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return entries;
  }

  /** Returns the names of the entries that end with {@code suffix}, without the suffix. */
  static Stream<String> listNames(String suffix) {
    return ENTRIES.keySet().stream()
        .filter(name -> name.endsWith(suffix))
        .map(name -> name.substring(0, name.length() - suffix.length()));
  }

  static byte[] getEntry(String entryName) {
    return ENTRIES.get(entryName).clone();
  }

  static byte[] getFile(String name) {
    return getEntry(name + ".h5");
  }

  static Path writeFile(String name, Path directory) throws IOException {
    return Files.write(Files.createDirectories(directory).resolve(name + ".h5"), getFile(name));
  }

  static Read createRead(byte[] file) {
    return new Read(file).memoryLimit(ARROW_MEMORY_LIMIT);
  }

  static Read createRead(String name) {
    return createRead(getFile(name));
  }

  static Read selectDatasets(String name, String paths) {
    return createRead(name).option("dataset", paths);
  }

  static Map<String, String> getMetadata(Read.Outcome outcome, String column) {
    return outcome.schema().findField(column).getMetadata();
  }

  /** Returns the offset of each occurrence of {@code pattern}. */
  static int[] findOffsets(byte[] file, byte[] pattern) {
    return IntStream.rangeClosed(0, file.length - pattern.length)
        .filter(offset ->
            Arrays.equals(file, offset, offset + pattern.length, pattern, 0, pattern.length))
        .toArray();
  }

  /** Flips one bit of the file "readings", in the chunk of /id that has rows 300 to 399. */
  static byte[] corruptIdChunk(byte[] readings) {
    readings[findOffsets(readings, new byte[] {94, 1, 0, 0, 95, 1, 0, 0, 96, 1, 0, 0})[0]] ^= 1;
    return readings;
  }

  /**
   * Changes the size of the heap object for row 777 of /name in the file "readings" from 8 to 7.
   */
  static byte[] corruptNameHeapObject(byte[] readings) {
    readings[findOffsets(readings, "name-777".getBytes(UTF_8))[0] - 8] = 7;
    return readings;
  }
}
