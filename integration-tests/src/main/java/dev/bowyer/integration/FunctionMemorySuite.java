package dev.bowyer.integration;

import static dev.bowyer.integration.MemoryUsage.MIB;
import static dev.bowyer.integration.MemoryUsage.toMebibytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Checks that off-heap memory is constant within long tasks that call {@code from_arinc429}. */
class FunctionMemorySuite {
  private static final long CALL_COUNT =
      Long.parseLong(SuiteEnvironment.getVariable("BOWYER_CALL_COUNT"));
  private static final int TASK_COUNT = 2;
  private static final int SAMPLE_COUNT = 40;

  /** Every value differs, and has one word. Every tenth also has a truncated word. */
  private static final String ROW_COUNT =
      """
      size(from_arinc429(
        unhex(lpad(hex(id), 8, '0') || if(id % 10 = 1, 'FF', '')),
        map('container', 'records', 'wordOrder', 'wire', 'checkParity', 'false', 'mode', 'PERMISSIVE',
          'schema', 'word BIGINT, bus_name STRING')))
      """;

  /** The tasks run in this JVM. Each frees its memory when it ends, so they take the samples. */
  private static final List<MemoryUsage> SAMPLES = new CopyOnWriteArrayList<>();

  @Test
  void offHeapMemoryDoesNotGrowWithTheCallCount() {
    // The first call enables the allocation counter.
    MemoryUsage.getRustBytes();
    SparkSession.builder()
        .getOrCreate()
        .range(0, CALL_COUNT, 1, TASK_COUNT)
        .selectExpr("id", ROW_COUNT)
        .foreach((ForeachFunction<Row>) FunctionMemorySuite::checkRowAndSampleMemory);

    assertThat(SAMPLES).hasSize(SAMPLE_COUNT);
    List<MemoryUsage> early = SAMPLES.subList(SAMPLE_COUNT / 4, SAMPLE_COUNT / 2);
    List<MemoryUsage> late = SAMPLES.subList(SAMPLE_COUNT * 3 / 4, SAMPLE_COUNT);
    long allocatedGrowth = computeGrowth(early, late, MemoryUsage::allocatedBytes);
    long residentGrowth = computeGrowth(early, late, MemoryUsage::residentBytes);
    System.out.printf(
        "Growth from the second to the last quarter of %,d calls: %,d bytes allocated, %.1f MiB resident%n",
        CALL_COUNT, allocatedGrowth, toMebibytes(residentGrowth));
    // The other task's current value and the JIT's code cache cause the remaining variation.
    assertThat(allocatedGrowth).isLessThan(MIB / 2);
    assertThat(residentGrowth).isLessThan(16 * MIB);
    assertThat(MemoryUsage.getArrowBytes()).isZero();
  }

  private static void checkRowAndSampleMemory(Row row) throws IOException {
    long id = row.getLong(0);
    if (row.getInt(1) != (id % 10 == 1 ? 2 : 1)) {
      throw new AssertionError("Unexpected row count for a value: " + row);
    }
    if (id % (CALL_COUNT / SAMPLE_COUNT) == 0) {
      SAMPLES.add(MemoryUsage.measureCurrent());
    }
  }

  private static long computeGrowth(
      List<MemoryUsage> early, List<MemoryUsage> late, ToLongFunction<MemoryUsage> bytes) {
    return late.stream().mapToLong(bytes).min().orElseThrow()
        - early.stream().mapToLong(bytes).min().orElseThrow();
  }
}
