package dev.bowyer.conformance;

import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.util.ArrowUtils;

/** Looks for memory that reads leave behind, in Arrow's allocator and on the Rust heap. */
record LeakCheck(FormatUnderTest tested, CorruptionChecks corruptionChecks) {
  /** One-time and per-thread allocations stop growing within this many rounds. A leak does not. */
  private static final int ROUNDS = 3;

  static final String REMEDY =
      "free all of a task's memory in close, also after a limit or a failure. In Java,"
          + " close each vector. In Rust, look for mem::forget, Box::leak, cycles of Arc and static"
          + " collections that grow.";

  void run() {
    String growth = "";
    for (int round = 0; round < ROUNDS; round++) {
      long arrowBefore = getArrowBytes();
      long nativeBefore = tested.directReader.getNativeBytes();
      runReads();
      long arrow = getArrowBytes() - arrowBefore;
      long rust = tested.directReader.getNativeBytes() - nativeBefore;
      if (arrow <= 0 && rust <= 0) {
        return;
      }
      growth = arrow + " bytes of Arrow memory and " + rust + " bytes of the Rust heap";
    }
    throw FormatUnderTest.createFailure(
        "Memory grows in every round of reads. The last round leaked " + growth + ".", REMEDY);
  }

  private void runReads() {
    var reader = tested.createReader(tested.spark).option("batchSize", 7);
    tested.collect("the samples", REMEDY, () -> tested.readSamples(reader));
    tested.collect("one row of the samples", REMEDY, () -> tested.readSamples(reader).limit(1));
    corruptionChecks.runReads();
  }

  private static long getArrowBytes() {
    return ArrowUtils.rootAllocator().getAllocatedMemory();
  }

  /** Returns whether {@code error} comes from closing an allocator that still holds memory. */
  static boolean isLeak(Throwable error) {
    return ExceptionUtils.stream(error)
        .anyMatch(cause ->
            isThrownByAllocatorClose(cause)
                || Stream.of(cause.getSuppressed()).anyMatch(LeakCheck::isLeak));
  }

  private static boolean isThrownByAllocatorClose(Throwable error) {
    return Stream.of(error.getStackTrace())
        .limit(1)
        .anyMatch(frame ->
            frame.getClassName().equals("org.apache.arrow.memory.BaseAllocator")
                && frame.getMethodName().equals("close"));
  }
}
