package dev.bowyer.arinc429.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.synthetic.ByteRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the entries that queries wrote under {@code badRecordsPath} or {@code metricsPath}. */
public final class JsonLines {
  private static final ObjectMapper JSON = new ObjectMapper();

  private JsonLines() {}

  /** Returns the entries for bad records, sorted by path and offset. */
  public static List<JsonNode> readBadRecords(Path root) throws IOException {
    return read(root, file -> file.getParent().endsWith("bad_records"));
  }

  /** Returns the byte range of each bad record. */
  public static List<ByteRange> readBadRanges(Path root) throws IOException {
    return readBadRecords(root).stream()
        .map(entry -> new ByteRange(entry.get("offset").asLong(), entry.get("length").asLong()))
        .toList();
  }

  /** Returns the entries for bad files, sorted by path. */
  public static List<JsonNode> readBadFiles(Path root) throws IOException {
    return read(root, file -> file.getParent().endsWith("bad_files"));
  }

  /** Returns every entry, sorted by path and offset. */
  public static List<JsonNode> readAll(Path root) throws IOException {
    return read(root, file -> true);
  }

  /** Returns the sum of one counter over every entry under a {@code metricsPath}. */
  public static long sumCounter(Path root, String counter) throws IOException {
    return readAll(root).stream().mapToLong(entry -> entry.required(counter).asLong()).sum();
  }

  private static List<JsonNode> read(Path root, Predicate<Path> fileFilter) throws IOException {
    List<JsonNode> entries = new ArrayList<>();
    try (Stream<Path> files = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
      for (Path file : files.filter(JsonLines::isVisibleFile).filter(fileFilter).toList()) {
        for (String line : Files.readAllLines(file)) {
          entries.add(JSON.readTree(line));
        }
      }
    }
    entries.sort(
        Comparator.comparing((JsonNode entry) -> entry.path("path").asText())
            .thenComparingLong(entry -> entry.path("offset").asLong()));
    return entries;
  }

  private static boolean isVisibleFile(Path file) {
    return Files.isRegularFile(file) && !file.getFileName().toString().matches("[._].*");
  }
}
