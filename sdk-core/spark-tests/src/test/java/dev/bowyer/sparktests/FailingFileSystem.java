package dev.bowyer.sparktests;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files under the scheme {@code failing}. They can be listed and opened, but not read. */
public final class FailingFileSystem extends RawLocalFileSystem {
  static final String MESSAGE = "Simulated storage failure";

  @Override
  public URI getUri() {
    return URI.create("failing:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) {
    return new FSDataInputStream(
        new FSInputStream() {
          private long position;

          @Override
          public int read() throws IOException {
            throw new IOException(MESSAGE);
          }

          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            return read();
          }

          @Override
          public void seek(long target) {
            position = target;
          }

          @Override
          public long getPos() {
            return position;
          }

          @Override
          public boolean seekToNewSource(long target) {
            return false;
          }
        });
  }
}
