package dev.bowyer.sdk.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.bowyer.sdk.CorruptInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a task iterates over its splits, and when it frees them. */
class TaskReaderTest {
  private static final List<Field> FIELDS = List.of(Field.nullable("n", MinorType.INT.getType()));
  private static final String V1_SOURCES = "spark.sql.sources.useV1SourceList";
  private static final Queue<Integer> STACK_DEPTHS = new ConcurrentLinkedQueue<>();
  private static volatile CountDownLatch taskCompleted;
  private static volatile CompletableFuture<Long> consumedSum;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"", "scripted"})
  void splitsWithoutRowsDoNotGrowTheStack(String v1Sources) throws IOException {
    writeFiles(100);
    STACK_DEPTHS.clear();
    ScriptedSource.createReader(
        FIELDS,
        (batch, root, request) -> {
          STACK_DEPTHS.add(Thread.currentThread().getStackTrace().length);
          return -1;
        });
    Map<String, String> settings =
        Map.of(V1_SOURCES, v1Sources, "spark.sql.files.openCostInBytes", "0");
    assertThat(load(settings).collectAsList()).isEmpty();
    assertThat(STACK_DEPTHS).hasSize(100).allMatch(depth -> depth < STACK_DEPTHS.peek() + 20);
  }

  @Test
  void localMasterPacksSmallFilesAsSparkDoes() throws IOException {
    writeFiles(1100);
    ScriptedSource.createReader(FIELDS, (batch, root, request) -> -1);
    assertThat(load(Map.of()).rdd().getNumPartitions())
        .isEqualTo(load(Map.of(V1_SOURCES, "scripted")).rdd().getNumPartitions());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", LineSource.FORMAT})
  void oneTaskCanInterleaveTwoIteratorsOfAScan(String v1Sources) throws IOException {
    LineSource.writeFile(directory.resolve("a.txt"), "123");
    JavaRDD<Integer> buses =
        TestSpark.createSession(Map.of(V1_SOURCES, v1Sources))
            .read()
            .format(LineSource.FORMAT)
            .option("batchSize", 1)
            .load(directory.toString())
            .javaRDD()
            .map(row -> row.getInt(0));
    assertThat(buses.zip(buses).map(pair -> 10 * pair._1() + pair._2()).collect())
        .containsExactly(11, 22, 33);
  }

  /** {@code RDD.pipe} consumes a scan in this way. */
  @ParameterizedTest
  @ValueSource(strings = {"", "scripted"})
  void batchOutlivesItsTaskWhileAnotherThreadReadsIt(String v1Sources) throws Exception {
    consumeOnAnotherThread(v1Sources);
    await().during(Duration.ofSeconds(1)).until(() -> countOpenTasksAfterGc() == 1);

    taskCompleted.countDown();
    assertThat(consumedSum.get(1, TimeUnit.MINUTES)).isEqualTo(100 * 7);
    await().atMost(Duration.ofSeconds(30)).until(() -> countOpenTasksAfterGc() == 0);
  }

  @Test
  void permissiveCountSeesCorruptionInUnselectedColumns() throws IOException {
    Dataset<Row> corruptRows =
        ScriptedSource.createReader(
                FIELDS,
                (batch, root, request) -> {
                  if (request.columns().contains("n")) {
                    request.report().badRecord(0, 1, "corrupt chunk of n");
                  }
                  return -1;
                })
            .option("mode", "PERMISSIVE")
            .load(ScriptedSource.writeFile(directory))
            .where("_corrupt_record IS NOT NULL");
    assertThat(corruptRows.collectAsList()).hasSize(1);
    assertThat(corruptRows.count()).isOne();
  }

  @Test
  void failFastExceptionHasThePathAndOffset() throws IOException {
    Path file = LineSource.writeFile(directory.resolve("a.txt"), "12x");
    Throwable error = catchThrowable(() -> ReadPath.LOAD.read(file).count());
    CorruptInputException cause =
        ExceptionUtils.throwableOfType(error, CorruptInputException.class);
    assertThat(cause.path()).isEqualTo("file:" + file);
    assertThat(cause.offset()).isEqualTo(4);
  }

  /** Runs a task that completes while its consumer thread is inside the first batch. */
  private void consumeOnAnotherThread(String v1Sources) throws IOException {
    writeFiles(1);
    taskCompleted = new CountDownLatch(1);
    consumedSum = new CompletableFuture<>();
    ScriptedSource.createReader(
        FIELDS,
        (batch, root, request) -> {
          IntStream.range(0, 100).forEach(row -> ((IntVector) root.getVector(0)).setSafe(row, 7));
          return 100;
        });
    load(Map.of(V1_SOURCES, v1Sources))
        .javaRDD()
        .foreachPartition(rows -> {
          TaskContext context = TaskContext.get();
          CountDownLatch started = new CountDownLatch(1);
          new Thread(() -> consumeRows(rows, context, started)).start();
          assertThat(started.await(1, TimeUnit.MINUTES)).isTrue();
        });
  }

  private static void consumeRows(Iterator<Row> rows, TaskContext context, CountDownLatch started) {
    org.apache.spark.TaskContext$.MODULE$.setTaskContext(context);
    long sum = 0;
    try {
      sum += rows.hasNext() ? rows.next().getInt(0) : 0;
      started.countDown();
      taskCompleted.await();
      while (rows.hasNext()) {
        sum += rows.next().getInt(0);
      }
      consumedSum.complete(sum);
    } catch (Exception taskHasCompleted) {
      consumedSum.complete(sum);
    }
  }

  private static int countOpenTasksAfterGc() {
    System.gc();
    return ScriptedSource.OPEN_TASK_COUNT.get();
  }

  private Dataset<Row> load(Map<String, String> settings) {
    return TestSpark.createSession(settings)
        .read()
        .format(ScriptedSource.class.getName())
        .load(directory.toString());
  }

  private void writeFiles(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      Files.write(directory.resolve("file" + i), new byte[1]);
    }
  }
}
