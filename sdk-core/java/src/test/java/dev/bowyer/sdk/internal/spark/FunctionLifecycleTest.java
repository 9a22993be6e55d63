package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** The registration of functions, and the readers that their calls open and close. */
class FunctionLifecycleTest {
  private static final AtomicInteger OPEN_READER_COUNT = new AtomicInteger();
  private static final AtomicInteger DECODED_VALUE_COUNT = new AtomicInteger();

  /** Decodes as {@link LineSource} does. It counts, and it has its own option {@code schema}. */
  public static class CountingSource extends BowyerSource {
    @Override
    public String shortName() {
      return "Counted-Lines";
    }

    @Override
    public List<Option<?>> options() {
      return List.of(Option.text("schema", "Unused."));
    }

    @Override
    public FormatReader reader(Options options) {
      FormatReader lines = new LineSource().reader(options);
      OPEN_READER_COUNT.incrementAndGet();
      return new FormatReader() {
        @Override
        public Optional<Schema> schema() {
          return lines.schema();
        }

        @Override
        public ReadTask open(ReadRequest request) throws IOException {
          DECODED_VALUE_COUNT.incrementAndGet();
          return lines.open(request);
        }

        @Override
        public void close() {
          OPEN_READER_COUNT.decrementAndGet();
        }
      };
    }
  }

  /** The service file lists it before the other sources. Spark has a function of its name. */
  public static final class ConflictingSource extends CountingSource {
    @Override
    public String shortName() {
      return "unixtime";
    }
  }

  private final SparkSession spark = TestSpark.createSession(Map.of());

  FunctionLifecycleTest() {
    new CountingSource().registerFunctions(spark);
  }

  @Test
  void aSourceThatCannotRegisterLeavesTheSessionIntact() {
    assertThat(collectText(spark.sql("SELECT from_unixtime(1e7, 'yyyy'), size(from_lines(X''))")))
        .containsExactly("1970,0");
    assertThatThrownBy(() -> new ConflictingSource().registerFunctions(spark))
        .hasMessageContaining("from_unixtime, because Spark has one of that name");
  }

  @Test
  void aFormatsOwnOptionKeepsItsName() {
    String options = "map('schema', 'not DDL', 'bowyer.schema', 'bus INT')";
    assertThat(spark.sql("SELECT inline(from_counted_lines(X'', " + options + "))").columns())
        .containsExactly("bus");
  }

  @Test
  void tasksDecodeEachValueOnceAndCloseTheirReaders() {
    int decodedCount = DECODED_VALUE_COUNT.get();
    Dataset<Row> rows =
        spark
            .range(0, 10, 1, 2)
            .selectExpr("from_counted_lines(binary(id || '\n')) AS readings")
            .selectExpr("inline(readings)");
    assertThat(rows.collectAsList()).hasSize(10);
    assertThat(DECODED_VALUE_COUNT).hasValue(decodedCount + 10);
    assertThat(OPEN_READER_COUNT).hasValue(0);
  }

  @Test
  void aFailedTaskClosesItsReader() {
    assertThatThrownBy(
            spark.sql("SELECT from_counted_lines(binary('x' || id)) FROM range(0, 1, 1, 1)")
                ::collect)
        .hasMessageContaining("not a digit");
    assertThat(OPEN_READER_COUNT).hasValue(0);
  }

  @Test
  void theDriverSharesAReaderBetweenThreadsAndClosesItWithThePlan() {
    evaluateOnTheDriver();
    await()
        .untilAsserted(() -> {
          System.gc();
          assertThat(OPEN_READER_COUNT).hasValue(0);
        });
  }

  private void evaluateOnTheDriver() {
    Expression call =
        spark
            .sessionState()
            .catalog()
            .lookupFunction(
                new FunctionIdentifier("from_counted_lines"),
                asScala(List.<Expression>of(new BoundReference(0, DataTypes.BinaryType, true)))
                    .toList());
    assertThatThrownBy(() -> evaluate(call, "1\nx\n")).hasMessageContaining("not a digit");
    IntStream.range(0, 2000)
        .parallel()
        .forEach(i -> {
          ArrayData rows = evaluate(call, i % 10 + "\n");
          assertThat(rows.numElements()).isOne();
          assertThat(rows.getStruct(0, 5).getInt(0)).isEqualTo(i % 10);
        });
    try {
      assertThat(OPEN_READER_COUNT).hasValue(1);
    } finally {
      Reference.reachabilityFence(call);
    }
  }

  private static ArrayData evaluate(Expression call, String text) {
    return (ArrayData) call.eval(new GenericInternalRow(new Object[] {text.getBytes(UTF_8)}));
  }
}
