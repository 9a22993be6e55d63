package dev.bowyer.integration;

import static dev.bowyer.integration.RecordingDirectory.createOutputOptions;
import static dev.bowyer.integration.RecordingDirectory.createReader;
import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.Success$;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scans and Parquet writes on two executors, with executor loss and speculative execution. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterSuite {
  /** By this row a task has written bad records, but is far from the end of its split. */
  private static final int FAULT_ROW_NUMBER = 30_000;

  private static final int CRASHING_PARTITION = 0;
  private static final int STRAGGLING_PARTITION = 5;

  private final SparkSession spark =
      SparkSession.builder().config("spark.sql.files.maxPartitionBytes", "600k").getOrCreate();
  private final RecordingDirectory recordings;

  ClusterSuite() throws IOException {
    recordings = new RecordingDirectory(createDirectory("input"));
    recordings.addRecording("a.c10", 500_000, 0.03);
    recordings.addRecording("b.c10", 500_000, 0.03);
  }

  @AfterAll
  void stopSpark() {
    spark.stop();
  }

  @Test
  void readsRecordingsWithoutFaults() throws IOException {
    recordings.assertBatchRead(spark, recordings.getPath(), createDirectory("output").toString());
  }

  @Test
  void readsHdf5() {
    Hdf5Sample.assertRows(Hdf5Sample.loadRows(spark));
  }

  @Test
  void decodesABinaryColumn() {
    recordings.assertRows(
        spark
            .read()
            .format("binaryFile")
            .load(recordings.getPath())
            .selectExpr("inline(from_arinc429(content, map('mode', 'DROPMALFORMED')))"));
  }

  @ParameterizedTest
  @EnumSource
  void executorLossAndSpeculationChangeNoResult(SourceApi api) throws Throwable {
    String outputDirectory = createDirectory("output").toString();
    Dataset<Row> words =
        createReader(api.createSession(spark))
            .options(createOutputOptions(outputDirectory))
            .load(recordings.getPath());
    // This also waits for the straggler, which outlives its job and could still write files.
    String table = outputDirectory + "/table";
    List<SparkListenerTaskEnd> attempts =
        TaskEndListener.collectEvents(
            spark,
            () -> computeChecksumsWithFaults(words).write().format("bowyer-parquet").save(table));
    recordings.assertChecksums(spark.read().parquet(table));
    recordings.assertOutputFiles(spark, outputDirectory);
    assertThat(attempts)
        .anyMatch(attempt -> attempt.reason() instanceof ExecutorLostFailure)
        .anyMatch(attempt ->
            attempt.taskInfo().speculative() && attempt.reason().equals(Success$.MODULE$));
  }

  private static Dataset<Row> computeChecksumsWithFaults(Dataset<Row> words) {
    MapPartitionsFunction<Long, Long> faultInjector =
        checksums ->
            new Iterator<>() {
              private int rowCount;

              @Override
              public boolean hasNext() {
                return checksums.hasNext();
              }

              @Override
              public Long next() {
                if (++rowCount == FAULT_ROW_NUMBER) {
                  injectFault(TaskContext.get());
                }
                return checksums.next();
              }
            };
    return words
        .selectExpr(RecordingDirectory.ROW_CHECKSUM)
        .as(Encoders.LONG())
        .mapPartitions(faultInjector, Encoders.LONG())
        .toDF("checksum");
  }

  /** On the first attempt, one task halts its JVM and another blocks until Spark kills it. */
  private static void injectFault(TaskContext task) {
    if (task.attemptNumber() == 0 && task.partitionId() == CRASHING_PARTITION) {
      Runtime.getRuntime().halt(137);
    }
    if (task.attemptNumber() == 0 && task.partitionId() == STRAGGLING_PARTITION) {
      Polling.await("the speculative attempt succeeds").until(task::isInterrupted);
    }
  }
}
