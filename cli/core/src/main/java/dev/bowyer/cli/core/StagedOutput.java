package dev.bowyer.cli.core;

import dev.bowyer.parquet.StagingDirectory;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * An output file or directory. It is written in a hidden staging directory next to the target, and
 * renamed to the target once it is complete. {@link #close} deletes the staging directory.
 */
public final class StagedOutput implements AutoCloseable {
  private final String argument;
  private final boolean overwrite;
  private final Path target;
  private final FileSystem fileSystem;
  private final StagingDirectory stagingDirectory;

  /**
   * Validates the target and creates the staging directory.
   *
   * @param argument the target as the user specified it; a trailing slash denotes a directory
   * @param overwrite whether an existing target may be replaced
   * @param input the paths and side files that must never be replaced
   */
  public StagedOutput(String argument, boolean overwrite, InputSource input, Configuration conf)
      throws IOException {
    this.argument = argument;
    this.overwrite = overwrite;
    this.target = HadoopPaths.parsePath(argument);
    this.fileSystem = target.getFileSystem(conf);
    if (fileSystem.exists(target)) {
      input.checkNoOverlap(target, conf);
    }
    checkReplaceable();
    // Otherwise each local file gets a hidden .crc file, which fails later reads once it is stale.
    fileSystem.setWriteChecksum(false);
    this.stagingDirectory = new StagingDirectory(fileSystem, target, /* appends= */ false);
  }

  /** Returns the file system of the target and the staging directory. */
  public FileSystem getFileSystem() {
    return fileSystem;
  }

  /** Returns the path of {@code name} in the staging directory. */
  public Path getStagingPath(String name) {
    return stagingDirectory.getPath(name);
  }

  /**
   * Renames {@code stagedPath} to the target. An old target is deleted only after that succeeds.
   */
  public void commit(Path stagedPath) throws IOException {
    // Another command may have written the target meanwhile. Other new files, such as this
    // command's bad records, are kept.
    if (!argument.endsWith("/")
        || fileSystem.exists(new Path(target, "_SUCCESS"))
        || fileSystem.exists(new Path(target, TablesOutput.MANIFEST_NAME))) {
      checkReplaceable();
    }
    stagingDirectory.publish(stagedPath);
  }

  @Override
  public void close() throws IOException {
    stagingDirectory.close();
  }

  private void checkReplaceable() throws IOException {
    if (!fileSystem.exists(target)) {
      return;
    }
    if (fileSystem.getFileStatus(target).isDirectory()) {
      if (!argument.endsWith("/")) {
        throw new IllegalArgumentException(
            "Cannot write " + argument + ": it is a directory. Specify a file.");
      }
      if (fileSystem.listStatus(target).length == 0) {
        return;
      }
      if (hasOtherFiles(target) && !isTablesOutput()) {
        throw new IllegalArgumentException(
            "Cannot write %s: it contains files that Spark did not write. Specify a new or empty directory."
                .formatted(argument));
      }
    }
    if (!overwrite) {
      throw new IllegalArgumentException(
          "Cannot write " + argument + ": it already exists. Add --overwrite to replace it.");
    }
  }

  /** Returns whether the target is an unmodified output of {@code --all-tables}. */
  private boolean isTablesOutput() throws IOException {
    boolean hasManifest = false;
    for (FileStatus entry : fileSystem.listStatus(target)) {
      if (entry.getPath().getName().equals(TablesOutput.MANIFEST_NAME)) {
        hasManifest = true;
      } else if (hasOtherFiles(entry.getPath())) {
        return false;
      }
    }
    return hasManifest;
  }

  private boolean hasOtherFiles(Path directory) throws IOException {
    return fileSystem.listStatus(directory, path -> !isSparkOutputFile(path)).length > 0;
  }

  private static boolean isSparkOutputFile(Path path) {
    return path.getName().matches("\\.?(_SUCCESS|part-\\d+-.*\\.(parquet|csv))(\\.crc)?");
  }
}
