package dev.bowyer.conformance;

import dev.bowyer.conformance.DirectReader.MemoryFile;
import java.io.File;
import java.io.ObjectInputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.AllocationOutcome;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * The main class of the JVM that decodes mutations. It exits at the first failure, and its progress
 * file then holds the index of the mutation, even if native code aborted the process.
 */
final class MutationWorker implements AllocationListener {
  static final String PLAN_FILE = "plan.ser";
  static final String PROGRESS_FILE = "progress.bin";

  /** The exit code that {@code -XX:+ExitOnOutOfMemoryError} also gives. */
  static final int EXIT_MEMORY = 3;

  static final int EXIT_EXCEPTION = 10;
  static final int EXIT_TIMEOUT = 11;
  static final int EXIT_LEAK = 12;

  private static final int BATCH_SIZE = 1024;
  private static final int POLL_INTERVAL_MILLIS = 10;

  private final MutationPlan plan;
  private final DirectReader reader;
  private volatile long mutationStartNanos = System.nanoTime();

  private MutationWorker(MutationPlan plan) throws Exception {
    this.plan = plan;
    this.reader = new DirectReader(plan.format(), plan.options());
  }

  /** Runs the plan in the directory {@code arguments[0]}. */
  @SuppressWarnings("BanSerializableRead") // The parent JVM has just written the file.
  public static void main(String[] arguments) throws Exception {
    Path directory = Path.of(arguments[0]);
    try (var in = new ObjectInputStream(Files.newInputStream(directory.resolve(PLAN_FILE)));
        var progress = new RandomAccessFile(directory.resolve(PROGRESS_FILE).toFile(), "rw")) {
      new MutationWorker((MutationPlan) in.readObject()).run(progress);
    }
    exit(0, "");
  }

  @Override
  public boolean onFailedAllocation(long size, AllocationOutcome outcome) {
    exit(EXIT_MEMORY, ExceptionUtils.getStackTrace(new Error("Arrow allocation of " + size)));
    return false;
  }

  private void run(RandomAccessFile progress) throws Exception {
    List<byte[]> samples = new ArrayList<>();
    for (File sample : plan.samples()) {
      samples.add(Files.readAllBytes(sample.toPath()));
    }
    BufferAllocator allocator = new RootAllocator(this, plan.memoryLimit());
    checkNativeMemory();
    mutationStartNanos = System.nanoTime();
    Thread decoder = Thread.currentThread();
    Thread monitor = new Thread(() -> monitorLimits(decoder), "monitor");
    monitor.setDaemon(true);
    monitor.start();
    for (int index = 0; index < plan.mutationCount(); index++) {
      int sampleIndex = plan.getSampleIndex(index);
      byte[] original = samples.get(sampleIndex);
      byte[] content = plan.createMutation(index, original.length).applyTo(original);
      progress.seek(0);
      progress.writeInt(index);
      mutationStartNanos = System.nanoTime();
      Path path = plan.samples().get(sampleIndex).toPath();
      decodeFile(new MemoryFile(path, content, this::checkNativeMemory), allocator);
    }
  }

  private void decodeFile(MemoryFile file, BufferAllocator allocator) {
    AtomicLong rowCount = new AtomicLong();
    try {
      reader.read(
          file,
          BATCH_SIZE,
          allocator,
          batchRowCount -> {
            checkNativeMemory();
            return rowCount.addAndGet(batchRowCount) < plan.rowLimit();
          });
    } catch (OutOfMemoryError e) {
      exit(EXIT_MEMORY, ExceptionUtils.getStackTrace(e));
    } catch (Exception | Error e) {
      exit(EXIT_EXCEPTION, ExceptionUtils.getStackTrace(e));
    }
    if (allocator.getAllocatedMemory() > 0) {
      exit(EXIT_LEAK, allocator.getAllocatedMemory() + " bytes are still allocated.");
    }
  }

  private void monitorLimits(Thread decoder) {
    try {
      while (System.nanoTime() - mutationStartNanos < plan.timeout().toNanos()) {
        checkNativeMemory();
        Thread.sleep(POLL_INTERVAL_MILLIS);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    // A sequential format's parser runs on another thread.
    Stream<Thread> others =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getState() == Thread.State.RUNNABLE)
            .filter(thread -> decoder.getThreadGroup().equals(thread.getThreadGroup()))
            .filter(thread -> !thread.equals(Thread.currentThread()));
    exit(EXIT_TIMEOUT, QueryWatchdog.formatStacks(Stream.concat(Stream.of(decoder), others)));
  }

  private void checkNativeMemory() {
    long byteCount = reader.getNativeBytes();
    if (byteCount > plan.memoryLimit()) {
      exit(EXIT_MEMORY, "The Rust heap holds " + byteCount + " bytes.");
    }
  }

  /** Ends the JVM without waiting for the decoder's threads. */
  private static synchronized void exit(int code, String details) {
    System.out.println(details);
    Runtime.getRuntime().halt(code);
  }
}
