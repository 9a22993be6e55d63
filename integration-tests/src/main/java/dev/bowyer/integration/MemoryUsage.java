package dev.bowyer.integration;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.util.ArrowUtils;

/**
 * The off-heap memory of this JVM. The heap must be resident from the start.
 *
 * @param allocatedBytes by Rust, by Arrow Java and in direct buffers. A batch from Rust counts
 *     twice
 * @param residentBytes as Linux reports it, which includes memory outside those allocators
 */
record MemoryUsage(long allocatedBytes, long residentBytes) {
  static final long MIB = 1 << 20;

  private static final DataSourceRegister SOURCE =
      ServiceLoader.load(DataSourceRegister.class).stream()
          .filter(source -> source.type().getSimpleName().equals("Arinc429Source"))
          .findFirst()
          .orElseThrow()
          .get();

  static MemoryUsage measureCurrent() throws IOException {
    long directBufferBytes =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    String residentLine =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("RssAnon:"))
            .findFirst()
            .orElseThrow();
    return new MemoryUsage(
        getRustBytes() + getArrowBytes() + directBufferBytes,
        Long.parseLong(residentLine.replaceAll("\\D", "")) << 10);
  }

  /** Runs a query, samples the usage every 5 ms, and returns the maximum of each component. */
  static MemoryUsage measurePeak(Runnable query) throws IOException, InterruptedException {
    MemoryUsage peak = measureCurrent();
    CompletableFuture<Void> execution = CompletableFuture.runAsync(query);
    while (!execution.isDone()) {
      MemoryUsage sample = measureCurrent();
      peak =
          new MemoryUsage(
              Math.max(peak.allocatedBytes, sample.allocatedBytes),
              Math.max(peak.residentBytes, sample.residentBytes));
      Thread.sleep(5);
    }
    execution.join();
    return peak;
  }

  /** Returns the growth of Rust's heap since the first call. */
  static long getRustBytes() {
    try {
      // This needs reflection, because each jar relocates the SDK to a different package.
      return (long) SOURCE.getClass().getMethod("nativeBytes").invoke(SOURCE);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  static long getArrowBytes() {
    return ArrowUtils.rootAllocator().getAllocatedMemory();
  }

  static double toMebibytes(long bytes) {
    return (double) bytes / MIB;
  }
}
