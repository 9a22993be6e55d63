package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.internal.io.FileNames;
import dev.bowyer.sdk.internal.options.CommonOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Rejects a {@code badRecordsPath} or {@code metricsPath} whose files would become input. */
public final class OutputPathValidator {
  private OutputPathValidator() {}

  /** Validates the planner's options against {@code inputs}, which are paths or globs. */
  public static void validateOutputPaths(ScanPlanner planner, List<String> inputs) {
    CommonOptions options = planner.options().common();
    for (String input : inputs) {
      validateOutputPath(
          "badRecordsPath",
          options.badRecordsPath(),
          "20000101T000000/bad_records/part-0.json",
          input,
          planner.hadoopConf());
      validateOutputPath(
          "metricsPath", options.metricsPath(), "part-0.json", input, planner.hadoopConf());
    }
  }

  private static void validateOutputPath(
      String option,
      @Nullable String directory,
      String exampleFile,
      String input,
      Configuration hadoopConf) {
    if (directory == null) {
      return;
    }
    try {
      Path output = qualifyPath(new Path(directory, exampleFile), hadoopConf);
      for (String glob : GlobExpander.expand(input)) {
        Path pattern = qualifyPath(new Path(glob), hadoopConf);
        if (isListed(output, pattern)) {
          Path hiddenOutput =
              qualifyPath(new Path(directory + "/../_hidden", exampleFile), hadoopConf);
          throw new IllegalArgumentException(
              ("Option %s is '%s', which is inside the input %s, so its files would be listed with the"
                      + " input files. Choose a directory outside the input%s.")
                  .formatted(
                      option,
                      directory,
                      input,
                      isListed(hiddenOutput, pattern) ? "" : ", or one whose name starts with _"));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether a recursive listing of {@code glob} would include {@code file}. */
  private static boolean isListed(Path file, Path glob) {
    List<String> names = splitPath(file);
    List<String> patterns = splitPath(glob);
    return Objects.equals(file.toUri().getScheme(), glob.toUri().getScheme())
        && Objects.equals(file.toUri().getAuthority(), glob.toUri().getAuthority())
        && patterns.size() <= names.size()
        && IntStream.range(0, names.size())
            .allMatch(i ->
                i < patterns.size()
                    ? new GlobPattern(patterns.get(i)).matches(names.get(i))
                    : !FileNames.isHidden(names.get(i)));
  }

  private static List<String> splitPath(Path path) {
    return List.of(path.toUri().getPath().split("/"));
  }

  private static Path qualifyPath(Path path, Configuration hadoopConf) throws IOException {
    return path.getFileSystem(hadoopConf).makeQualified(path);
  }
}
