package dev.bowyer.cli.core;

import dev.bowyer.sdk.InputFiles;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Converts command-line arguments to Hadoop paths, and compares them. */
public final class HadoopPaths {
  private HadoopPaths() {}

  /** Parses {@code argument} as a URI if it has a scheme, and otherwise as a local path. */
  public static Path parsePath(String argument) {
    return argument.matches("\\w[\\w+.-]+:/.*")
        ? new Path(argument)
        : new Path("file", null, new File(argument).getAbsolutePath());
  }

  /** Returns the file or directory at {@code argument}, or else its matches as a glob. */
  static List<FileStatus> expandInputPath(String argument, Configuration conf) throws IOException {
    Path path = parsePath(argument);
    FileSystem fileSystem = path.getFileSystem(conf);
    if (fileSystem.exists(path)) {
      FileStatus status = fileSystem.getFileStatus(path);
      if (status.isFile() && InputFiles.isHidden(path)) {
        throw new IllegalArgumentException(
            "Cannot read %s: Spark skips hidden files, such as those whose names start with _ or a dot. Rename the file."
                .formatted(argument));
      }
      return List.of(status);
    }
    FileStatus[] matches = fileSystem.globStatus(path);
    if (matches == null || matches.length == 0) {
      throw new IllegalArgumentException(
          "Cannot read " + argument + ": no such file or directory.");
    }
    return List.of(matches);
  }

  /** Returns whether the paths are equal or one contains the other. Local links are resolved. */
  static boolean pathsOverlap(Path first, Path second, Configuration conf) throws IOException {
    String firstPrefix = toCanonicalPrefix(first, conf);
    String secondPrefix = toCanonicalPrefix(second, conf);
    return firstPrefix.startsWith(secondPrefix) || secondPrefix.startsWith(firstPrefix);
  }

  private static String toCanonicalPrefix(Path path, Configuration conf) throws IOException {
    Path qualified = path.getFileSystem(conf).makeQualified(path);
    String canonical =
        "file".equals(qualified.toUri().getScheme())
            ? new File(qualified.toUri().getPath()).getCanonicalPath()
            : qualified.toString();
    return canonical.endsWith("/") ? canonical : canonical + "/";
  }
}
