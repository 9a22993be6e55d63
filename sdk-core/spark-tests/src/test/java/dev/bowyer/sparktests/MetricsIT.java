package dev.bowyer.sparktests;

import static org.assertj.core.api.Assertions.assertThat;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bowyer.arinc429.testing.CounterFixture;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;
import org.apache.spark.sql.execution.ui.SQLPlanMetric;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The reporting of a decoder's counters in the Spark UI and under {@code metricsPath}. */
class MetricsIT {
  private static final String DROP_MALFORMED = "mode=DROPMALFORMED";

  @TempDir Path directory;
  @TempDir Path metricsPath;

  @BeforeEach
  void writeRecording() throws IOException {
    CounterFixture.write(directory.resolve("a.c10"));
  }

  @ParameterizedTest
  @EnumSource
  void metricsPathEntriesSumToFileTotalsAcrossSplits(ReadApi api) throws IOException {
    api.read(1024, directory, DROP_MALFORMED, "metricsPath=" + metricsPath).collectAsList();

    assertThat(CounterFixture.readTotals(metricsPath)).isEqualTo(CounterFixture.EXPECTED_COUNTS);
  }

  @Test
  void metricsPathHasSeparateEntryPerFile() throws IOException {
    Recording.write(
        directory.resolve("b.c10"), Packets.sequentialWords(0, 3), Packets.sequentialWords(3, 4));

    TestSpark.read(directory, DROP_MALFORMED, "metricsPath=" + metricsPath).collectAsList();

    List<JsonNode> entries = JsonLines.readAll(metricsPath);
    assertThat(entries).hasSize(2);
    assertThat(entries.get(1).get("path").asText()).endsWith("b.c10");
    assertThat(entries.get(1).get("words").asLong()).isEqualTo(7);
  }

  @Test
  void sqlTabSumsCountersOfFilesInOneTask() throws IOException, TimeoutException {
    for (String copy : List.of("b.c10", "c.c10")) {
      Files.copy(directory.resolve("a.c10"), directory.resolve(copy));
    }

    TestSpark.read(directory, DROP_MALFORMED).collectAsList();

    Map<String, String> uiValues = getSqlMetricsOfLastQuery();
    CounterFixture.EXPECTED_COUNTS.forEach((name, count) ->
        assertThat(uiValues.get(name.replace('_', ' ')))
            .as("%s in %s", name, uiValues)
            .isEqualTo(String.valueOf(3 * count)));
  }

  @Test
  void stagePageShowsCountersInV1() throws TimeoutException {
    Map<String, Object> uiValues = new ConcurrentHashMap<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onStageCompleted(SparkListenerStageCompleted stage) {
            for (AccumulableInfo info : asJava(stage.stageInfo().accumulables()).values()) {
              uiValues.put(info.name().get(), info.value().get());
            }
          }
        };
    SparkContext context = TestSpark.getSession().sparkContext();
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);

    ReadApi.V1.read(1024, directory, DROP_MALFORMED).collectAsList();

    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);
    CounterFixture.EXPECTED_COUNTS.forEach((name, count) ->
        assertThat(uiValues)
            .anySatisfy((title, value) -> {
              assertThat(title).endsWith(name.replace('_', ' '));
              assertThat(value).isEqualTo(count);
            }));
  }

  private static Map<String, String> getSqlMetricsOfLastQuery() throws TimeoutException {
    SparkSession spark = (SparkSession) TestSpark.getSession();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    SQLAppStatusStore store = spark.sharedState().statusStore();
    SQLExecutionUIData query = store.executionsList().last();
    Map<Object, String> values = asJava(store.executionMetrics(query.executionId()));
    Map<String, String> uiValues = new HashMap<>();
    for (SQLPlanMetric metric : asJava(query.metrics())) {
      uiValues.put(metric.name(), values.get(metric.accumulatorId()));
    }
    return uiValues;
  }
}
