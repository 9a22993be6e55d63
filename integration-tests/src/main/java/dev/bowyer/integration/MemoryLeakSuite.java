package dev.bowyer.integration;

import static dev.bowyer.integration.MemoryUsage.MIB;
import static dev.bowyer.integration.MemoryUsage.toMebibytes;
import static dev.bowyer.integration.RecordingDirectory.createReader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.TimeoutException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Checks for memory leaks over 1,000 queries that finish, stop early, are cancelled or fail. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MemoryLeakSuite {
  private static final int WARM_UP_QUERY_COUNT = 300;
  private static final int QUERY_COUNT = 1000;
  private static final int ROW_COUNT = 20_000;

  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final SparkSession v1Session = SourceApi.V1.createSession(spark);
  private final RecordingDirectory recordings;

  private long rustGrowthBytes;
  private long residentGrowthBytes;

  MemoryLeakSuite() throws IOException {
    recordings = new RecordingDirectory(SuiteEnvironment.createDirectory("input"));
    recordings.addRecording("a.c10", ROW_COUNT, 0.1);
  }

  @BeforeAll
  void measureGrowth() throws IOException, TimeoutException {
    // The first call enables the allocation counter.
    MemoryUsage.getRustBytes();
    runQueries(0, WARM_UP_QUERY_COUNT);
    long warmRustBytes = MemoryUsage.getRustBytes();
    long warmResidentBytes = MemoryUsage.measureCurrent().residentBytes();
    runQueries(WARM_UP_QUERY_COUNT, QUERY_COUNT);
    rustGrowthBytes = MemoryUsage.getRustBytes() - warmRustBytes;
    residentGrowthBytes = MemoryUsage.measureCurrent().residentBytes() - warmResidentBytes;
    System.out.printf(
        "Growth from query %d to query %,d: %,d bytes in Rust, %.1f MiB resident%n",
        WARM_UP_QUERY_COUNT, QUERY_COUNT, rustGrowthBytes, toMebibytes(residentGrowthBytes));
  }

  @Test
  void arrowMemoryIsReleased() {
    assertThat(MemoryUsage.getArrowBytes()).isZero();
  }

  @Test
  void rustHeapDoesNotGrow() {
    assertThat(rustGrowthBytes).isNotPositive();
  }

  @Test
  void residentMemoryIsStable() {
    // The JIT code cache grows slightly. One leaked batch per cancelled query would exceed this.
    assertThat(residentGrowthBytes).isLessThan(32 * MIB);
  }

  /** The moduli are coprime, so that every combination of API, format and outcome occurs. */
  private void runQueries(int startIndex, int endIndex) throws TimeoutException {
    for (int i = startIndex; i < endIndex; i++) {
      SparkSession session = i % 2 == 0 ? spark : v1Session;
      boolean isHdf5 = i % 7 == 0;
      Dataset<Row> rows =
          isHdf5
              ? Hdf5Sample.loadRows(session).where("id < " + ROW_COUNT)
              : createReader(session).option("mode", "DROPMALFORMED").load(recordings.getPath());
      switch (i % 5) {
        case 0, 1 ->
            assertThat(rows.queryExecution().toRdd().count())
                .isEqualTo(isHdf5 ? ROW_COUNT : recordings.getWordCount());
        case 2 -> assertThat(rows.takeAsList(3)).hasSize(3);
        case 3 -> cancelDuringScan(rows);
        default ->
            assertThatThrownBy(createReader(session).load(recordings.getPath())::collectAsList)
                .hasStackTraceContaining("badRecordsPath");
      }
    }
    Polling.waitUntilIdle(spark);
  }

  private static void cancelDuringScan(Dataset<Row> rows) {
    ForeachPartitionFunction<Row> cancelAfterFirstRow =
        partition -> {
          if (partition.hasNext()) {
            partition.next();
            TaskContext task = TaskContext.get();
            // In local mode a task runs in the driver's JVM.
            SparkSession.getDefaultSession().get().sparkContext().cancelStage(task.stageId());
            Polling.await("the task is cancelled").until(task::isInterrupted);
            partition.forEachRemaining(row -> {});
          }
        };
    assertThatThrownBy(() -> rows.foreachPartition(cancelAfterFirstRow))
        .hasMessageContaining("cancelled");
  }
}
