package dev.bowyer.cli.core;

import dev.bowyer.sdk.InputFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Everything that a command reads: the input paths, their format, and its side files. */
public final class InputSource {
  private final SparkSession session;
  private final String format;
  private final List<FileStatus> roots;
  private final Map<String, String> sideFilesByOption;

  InputSource(
      SparkSession session,
      String format,
      List<FileStatus> roots,
      Map<String, String> sideFilesByOption) {
    this.session = session;
    this.format = format;
    this.roots = roots;
    this.sideFilesByOption = sideFilesByOption;
  }

  /** Loads the input paths with the given read options. */
  public Dataset<Row> loadRows(Map<String, String> options) {
    String[] paths =
        roots.stream()
            .map(root -> InputFiles.escapeGlob(root.getPath()))
            .distinct()
            .toArray(String[]::new);
    return session.read().format(format).options(options).load(paths);
  }

  /** Rejects an output that equals, contains or is inside an input path or a side file. */
  void checkNoOverlap(Path output, Configuration conf) throws IOException {
    for (FileStatus root : roots) {
      checkNoOverlap(output, root.getPath(), "the input " + root.getPath(), conf);
    }
    for (Map.Entry<String, String> sideFile : sideFilesByOption.entrySet()) {
      // The SDK resolves a side file against the default file system, and rejects an empty path.
      if (!sideFile.getValue().isEmpty()) {
        checkNoOverlap(
            output,
            new Path(sideFile.getValue()),
            "the side file " + sideFile.getKey() + "=" + sideFile.getValue(),
            conf);
      }
    }
  }

  private static void checkNoOverlap(Path output, Path input, String inputName, Configuration conf)
      throws IOException {
    if (HadoopPaths.pathsOverlap(output, input, conf)) {
      throw new IllegalArgumentException(
          "Cannot write %s: it overlaps %s. Choose another output path."
              .formatted(output, inputName));
    }
  }
}
