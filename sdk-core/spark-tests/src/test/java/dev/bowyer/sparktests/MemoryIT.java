package dev.bowyer.sparktests;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.Arinc429Source;
import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A task releases all Arrow and native memory, however it ends. */
@ParameterizedClass
@EnumSource(names = {"V2", "V1"})
class MemoryIT {
  private static final int WORD_COUNT = 30_000;

  // Static, because Spark serializes the function that uses it.
  private static final Semaphore TASK_STARTED = new Semaphore(0);

  private final ReadApi api;

  @TempDir Path directory;
  private Path file;
  private long baselineNativeBytes;

  MemoryIT(ReadApi api) {
    this.api = api;
  }

  @BeforeEach
  void measureBaselineAfterWarmUp() throws IOException {
    file = new SyntheticFlight().words(WORD_COUNT).write(directory.resolve("flight.c10"));
    api.read(file).collectAsList();
    baselineNativeBytes = getNativeBytes();
  }

  @AfterEach
  void assertNoLeak() {
    assertThat(getArrowBytes()).as("Arrow memory").isZero();
    assertThat(getNativeBytes()).as("native memory").isEqualTo(baselineNativeBytes);
  }

  @Test
  void releasesMemoryAfterSuccess() {
    assertThat(api.read(50_000, file).collectAsList()).hasSize(WORD_COUNT);
  }

  @Test
  void releasesMemoryAfterLimit() {
    assertThat(api.read(file).where("data % 2 = 1").takeAsList(3)).hasSize(3);
  }

  @Test
  void releasesMemoryAfterCorruptData() throws IOException {
    Path corruptFile = Corruption.BIT_FLIP_IN_WORD.write(directory.resolve("corrupt.c10")).file();

    assertThat(api.read(corruptFile, "mode=PERMISSIVE").collectAsList()).isNotEmpty();
    assertThatThrownBy(() -> api.read(corruptFile).collectAsList())
        .hasStackTraceContaining("checksum");
  }

  @Test
  void releasesMemoryAfterDownstreamFailure() {
    Column failing =
        applyToWord(word -> {
          throw new ArithmeticException();
        });

    assertThatThrownBy(() -> api.read(file).where(failing).collectAsList())
        .hasRootCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void releasesMemoryAfterCancellation() throws Exception {
    Column blocking =
        applyToWord(word -> {
          TASK_STARTED.release();
          return new CountDownLatch(1).await(1, MINUTES); // Blocks until Spark interrupts the task.
        });
    SparkContext context = api.getSession().sparkContext();
    CountDownLatch taskEnded = new CountDownLatch(1);
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            taskEnded.countDown();
          }
        };
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);

    CompletableFuture<?> query =
        CompletableFuture.runAsync(() -> {
          context.setJobGroup("cancelled", "", /* interruptOnCancel= */ true);
          api.read(file).where(blocking).collectAsList();
        });
    assertThat(TASK_STARTED.tryAcquire(1, MINUTES)).isTrue();
    assertThat(getNativeBytes()).as("native memory in use").isGreaterThan(baselineNativeBytes);
    context.cancelJobGroup("cancelled");

    assertThatThrownBy(query::join).hasMessageContaining("cancelled");
    assertThat(taskEnded.await(1, MINUTES)).isTrue();
    context.removeSparkListener(listener);
  }

  private static Column applyToWord(UDF1<Long, Boolean> function) {
    return udf(function, DataTypes.BooleanType).apply(col("word"));
  }

  private static long getArrowBytes() {
    return ArrowUtils.rootAllocator().getAllocatedMemory();
  }

  private static long getNativeBytes() {
    return new Arinc429Source().nativeBytes();
  }
}
