package dev.bowyer.arinc429.report;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.bowyer.sdk.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The totals and the first entries of what a scan wrote to {@code badRecordsPath}. */
final class CorruptRanges {
  private static final ObjectReader ENTRY_READER = new ObjectMapper().readerFor(Entry.class);

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Entry(String path, long offset, long length, String reason) {
    String getFileName() {
      return new Path(path).getName();
    }
  }

  final TreeSet<Entry> firstEntries =
      new TreeSet<>(Comparator.comparing(Entry::path).thenComparingLong(Entry::offset));
  long entryCount;
  long byteCount;

  /** Reads the entries in {@code directory}, which exists only if the scan found corrupt data. */
  CorruptRanges(Path directory, Configuration conf) throws IOException {
    FileSystem fileSystem = directory.getFileSystem(conf);
    if (!fileSystem.exists(directory)) {
      return;
    }
    List<FileStatus> roots = List.of(fileSystem.getFileStatus(directory));
    for (FileStatus file : InputFiles.list(conf, roots, Integer.MAX_VALUE)) {
      try (InputStream in = fileSystem.open(file.getPath());
          MappingIterator<Entry> entries = ENTRY_READER.readValues(in)) {
        entries.forEachRemaining(this::addEntry);
      }
    }
  }

  /** Returns the file name and the reason of the first entry. */
  Optional<String> describeFirst() {
    return firstEntries.stream()
        .findFirst()
        .map(entry -> entry.getFileName() + ": " + entry.reason());
  }

  private void addEntry(Entry entry) {
    entryCount++;
    byteCount += entry.length();
    firstEntries.add(entry);
    if (firstEntries.size() > HealthSection.MAX_LISTED_COUNT) {
      firstEntries.pollLast();
    }
  }
}
