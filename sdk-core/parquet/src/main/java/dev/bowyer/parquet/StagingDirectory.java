package dev.bowyer.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A hidden directory next to an output path, in which the output is written until it is complete.
 * {@link #close} deletes it.
 */
public final class StagingDirectory implements AutoCloseable {
  private final FileSystem fileSystem;
  private final Path target;
  private final Path directory;

  /** The files under the target when the job began, or null if the job appends to them. */
  private final @Nullable Set<Path> replacedFiles;

  /**
   * Creates the staging directory of {@code target}, which is a file or a directory.
   *
   * @param appends whether the output is added to an existing target, instead of replacing it
   */
  public StagingDirectory(FileSystem fileSystem, Path target, boolean appends) throws IOException {
    this.fileSystem = fileSystem;
    this.target = fileSystem.makeQualified(target);
    if (this.target.isRoot()) {
      throw new IllegalArgumentException(
          "Cannot write %s: it is the root of its file system. Specify a directory under it."
              .formatted(target));
    }
    this.replacedFiles = appends ? null : listTargetFiles();
    this.directory = new Path(this.target.getParent(), ".bowyer-" + UUID.randomUUID());
    if (!fileSystem.mkdirs(directory)) {
      throw new IOException("Cannot write " + target + ": its directory is not writable.");
    }
    fileSystem.deleteOnExit(directory);
  }

  /** Returns the path of {@code name} in the staging directory. */
  public Path getPath(String name) {
    return new Path(directory, name);
  }

  /**
   * Moves {@code stagedPath} to the target. Files that were created under the target since the job
   * began, such as its bad records, are kept.
   */
  public void publish(Path stagedPath) throws IOException {
    if (replacedFiles == null && fileSystem.exists(target)) {
      appendToTarget(stagedPath);
      return;
    }
    for (Path file : listTargetFiles()) {
      if (replacedFiles == null || !replacedFiles.contains(file)) {
        String relativePath = file.toUri().getPath().substring(target.toUri().getPath().length());
        Path copy = stagedPath.suffix(relativePath);
        fileSystem.mkdirs(copy.getParent());
        renamePath(file, copy);
      }
    }
    replaceTarget(stagedPath);
  }

  @Override
  public void close() throws IOException {
    fileSystem.delete(directory, true);
    fileSystem.cancelDeleteOnExit(directory);
  }

  private Set<Path> listTargetFiles() throws IOException {
    Set<Path> files = new HashSet<>();
    if (fileSystem.exists(target) && fileSystem.getFileStatus(target).isDirectory()) {
      collectFiles(target, files);
    }
    return files;
  }

  private void collectFiles(Path parent, Set<Path> files) throws IOException {
    for (FileStatus entry : fileSystem.listStatus(parent)) {
      if (entry.isDirectory()) {
        collectFiles(entry.getPath(), files);
      } else {
        files.add(entry.getPath());
      }
    }
  }

  /** An old target is deleted only after the rename has succeeded. */
  private void replaceTarget(Path stagedPath) throws IOException {
    Path backup = directory.suffix("-old");
    boolean targetExists = fileSystem.exists(target);
    if (targetExists) {
      renamePath(target, backup);
    }
    try {
      renamePath(stagedPath, target);
    } catch (IOException e) {
      if (targetExists) {
        renamePath(backup, target);
      }
      throw e;
    }
    fileSystem.delete(backup, true);
  }

  /** Moves the files under {@code stagedPath} into the target. If one fails, none remains there. */
  private void appendToTarget(Path stagedPath) throws IOException {
    List<Path> movedFiles = new ArrayList<>();
    try {
      moveFiles(stagedPath, target, movedFiles);
    } catch (IOException e) {
      for (Path file : movedFiles) {
        fileSystem.delete(file, false);
      }
      throw e;
    }
  }

  private void moveFiles(Path source, Path destination, List<Path> movedFiles) throws IOException {
    fileSystem.mkdirs(destination);
    for (FileStatus entry : fileSystem.listStatus(source)) {
      Path moved = new Path(destination, new Path(null, null, entry.getPath().getName()));
      if (entry.isDirectory()) {
        moveFiles(entry.getPath(), moved, movedFiles);
      } else {
        renamePath(entry.getPath(), moved);
        movedFiles.add(moved);
      }
    }
  }

  private void renamePath(Path source, Path destination) throws IOException {
    // The local file system cannot form the checksum file's name from a name with a colon.
    FileSystem renamer =
        fileSystem instanceof ChecksumFileSystem checked
                && (source.getName() + destination.getName()).contains(":")
            ? checked.getRawFileSystem()
            : fileSystem;
    if (!renamer.rename(source, destination)) {
      throw new IOException(
          "Cannot write %s: renaming %s to %s failed.".formatted(target, source, destination));
    }
  }
}
