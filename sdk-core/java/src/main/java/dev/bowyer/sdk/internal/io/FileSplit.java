package dev.bowyer.sdk.internal.io;

import org.apache.hadoop.fs.Path;

/** A byte range of a file, with the file's length and modification time from the listing. */
public record FileSplit(
    Path path, long start, long length, long fileLength, long modificationTime) {
  /** Returns the exclusive end. The last split is unbounded, as the file may be compressed. */
  public long end() {
    return start + length >= fileLength ? Long.MAX_VALUE : start + length;
  }
}
