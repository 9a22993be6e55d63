package dev.bowyer.cli.core;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.InputFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.Strings;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Detects the format of input files from their names and first bytes. */
record FormatDetector(ConnectorRegistry registry, Configuration conf) {
  /** Several files are probed, because a directory can also contain unrelated files. */
  private static final int MAX_PROBED_FILE_COUNT = 10;

  String detectFormat(List<FileStatus> roots) throws IOException {
    List<FileStatus> files = InputFiles.list(conf, roots, MAX_PROBED_FILE_COUNT);
    if (files.isEmpty()) {
      throw new IllegalArgumentException(
          "Cannot detect the format of " + roots.get(0).getPath() + ": it has no data files.");
    }
    IOException firstFailure = null;
    for (FileStatus file : files) {
      try {
        Optional<String> format = probeFile(file);
        if (format.isPresent()) {
          return format.get();
        }
      } catch (BadFileException | IOException e) {
        // If another file identifies the format, the scan handles this one according to mode.
        if (firstFailure == null) {
          firstFailure =
              new IOException("Cannot read " + file.getPath() + ": " + e.getMessage(), e);
        }
      }
    }
    if (firstFailure != null) {
      throw firstFailure;
    }
    throw new IllegalArgumentException(
        "Cannot detect the format of %s. Specify it with -f: %s, or one of Spark's own formats."
            .formatted(files.get(0).getPath().getName(), registry.joinFormatNames()));
  }

  private Optional<String> probeFile(FileStatus file) throws IOException {
    if (Strings.CI.endsWith(file.getPath().getName(), ".parquet")) {
      return Optional.of("parquet");
    }
    InputFiles.Head head = InputFiles.readHead(conf, file);
    Optional<String> format =
        registry.getConnectors().stream()
            .filter(connector -> connector.recognisesFile(head))
            .map(Connector::getName)
            .findFirst();
    if (format.isEmpty() && head.archiveReason().isPresent()) {
      throw new BadFileException(head.archiveReason().get());
    }
    return format;
  }
}
