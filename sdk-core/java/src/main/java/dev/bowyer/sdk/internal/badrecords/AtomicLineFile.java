package dev.bowyer.sdk.internal.badrecords;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A text file that any number of task attempts may write, and of which one copy remains.
 *
 * <p>Each attempt writes a hidden temporary file and renames it to a shared name. Attempts differ
 * only in how far they read, so the longest file is kept.
 */
final class AtomicLineFile {
  private static final long ABSENT = -1;

  private final FileSystem fileSystem;
  private final Path temporary;
  private final OutputStream out;
  private long length;

  AtomicLineFile(FileSystem fileSystem, Path directory) throws IOException {
    this.fileSystem = fileSystem;
    this.temporary = new Path(directory, "." + UUID.randomUUID() + ".tmp");
    this.out = new BufferedOutputStream(fileSystem.create(temporary));
  }

  void writeLine(String line) throws IOException {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    out.write(bytes);
    length += bytes.length;
  }

  /** Makes the lines visible under {@code name}, unless another attempt already has. */
  void commit(String name) throws IOException {
    out.close();
    Path target = new Path(temporary.getParent(), name);
    long committedLength = getLength(target);
    if (committedLength < length) {
      if (committedLength != ABSENT) {
        fileSystem.delete(target, false);
      }
      if (tryRename(target)) {
        return;
      }
      if (getLength(target) < length) {
        throw new IOException("Cannot rename " + temporary + " to " + target);
      }
    }
    fileSystem.delete(temporary, false);
  }

  /** Deletes the files in the same directory whose names match {@code nameFilter}. */
  void deleteSiblings(Predicate<String> nameFilter) throws IOException {
    for (FileStatus file : listSiblings(nameFilter)) {
      fileSystem.delete(file.getPath(), false);
    }
  }

  boolean hasSibling(Predicate<String> nameFilter) throws IOException {
    return listSiblings(nameFilter).length > 0;
  }

  void abort() throws IOException {
    out.close();
    fileSystem.delete(temporary, false);
  }

  private FileStatus[] listSiblings(Predicate<String> nameFilter) throws IOException {
    return fileSystem.listStatus(temporary.getParent(), path -> nameFilter.test(path.getName()));
  }

  /** If {@code target} exists, HDFS returns false and S3A throws. */
  private boolean tryRename(Path target) throws IOException {
    try {
      return fileSystem.rename(temporary, target);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private long getLength(Path path) throws IOException {
    try {
      return fileSystem.getFileStatus(path).getLen();
    } catch (FileNotFoundException e) {
      return ABSENT;
    }
  }
}
