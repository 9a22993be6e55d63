package dev.bowyer.integration;

import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.TaskContext;

/**
 * Local files under {@code flaky:}, with an object store's latency, short reads and transient
 * errors. Each of a task's first attempts fails with a different {@link Fault}, and the next
 * succeeds.
 */
public final class FlakyFileSystem extends RawLocalFileSystem {
  enum Fault {
    OPEN(0),
    FIRST_READ(1),
    LATER_READ(2),
    PREMATURE_EOF(3),
    RUNTIME_EXCEPTION(4),
    RENAME(5);

    private final int attemptNumber;

    Fault(int attemptNumber) {
      this.attemptNumber = attemptNumber;
    }
  }

  /** The faults that were injected at least once. */
  static final Set<Fault> INJECTED_FAULTS = ConcurrentHashMap.newKeySet();

  /** The requests that an object store would get: one per open, and one per non-sequential read. */
  static final AtomicInteger REQUEST_COUNT = new AtomicInteger();

  static volatile boolean faultsEnabled;

  @Override
  public URI getUri() {
    return URI.create("flaky:///");
  }

  @Override
  public String getScheme() {
    return "flaky";
  }

  /** The superclass's {@link FileStatus} looks up its owner by a {@code file:} URI. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(
        local.getLen(),
        local.isDirectory(),
        1,
        local.getBlockSize(),
        local.getModificationTime(),
        local.getPath());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    injectFault(Fault.OPEN);
    return new FSDataInputStream(new FlakyInputStream(super.open(path, bufferSize)));
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    injectFault(Fault.RENAME);
    return super.rename(source, target);
  }

  private static void injectFault(Fault fault) throws IOException {
    TaskContext task = TaskContext.get();
    if (faultsEnabled && task != null && task.attemptNumber() == fault.attemptNumber) {
      INJECTED_FAULTS.add(fault);
      switch (fault) {
        case PREMATURE_EOF -> throw new EOFException("The connection closed early");
        case RUNTIME_EXCEPTION -> throw new IllegalStateException("The token has expired");
        default -> throw new IOException("The request was throttled");
      }
    }
  }

  private static final class FlakyInputStream extends FSInputStream {
    private static final int MAX_READ_LENGTH = 7919;

    private final FSDataInputStream delegate;
    private long sequentialPosition = -1;
    private int readCount;

    FlakyInputStream(FSDataInputStream delegate) {
      this.delegate = delegate;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (getPos() != sequentialPosition) {
        REQUEST_COUNT.incrementAndGet();
        LockSupport.parkNanos(30_000_000);
      }
      injectFault(Fault.FIRST_READ);
      if (++readCount > 20) {
        injectFault(Fault.LATER_READ);
        injectFault(Fault.PREMATURE_EOF);
        injectFault(Fault.RUNTIME_EXCEPTION);
      }
      int count = delegate.read(target, offset, Math.min(length, MAX_READ_LENGTH));
      sequentialPosition = getPos();
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] buffer = new byte[1];
      return read(buffer, 0, 1) < 0 ? -1 : buffer[0] & 0xFF;
    }

    @Override
    public void seek(long position) throws IOException {
      delegate.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return delegate.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      delegate.close();
    }
  }
}
