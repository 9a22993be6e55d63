package ${package};

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.conformance.LocalSpark;
import java.time.Instant;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** Checks known values of the sample, as Spark reads them through the packaged jar. */
class SparkIT {
  private static final String SAMPLE = "samples/readings.bin";

  private final DataFrameReader reader = LocalSpark.session().read().format("${formatName}");

  @Test
  void readsTheSample() {
    Dataset<Row> readings = reader.load(SAMPLE);
    assertThat(readings.first())
        .isEqualTo(
            RowFactory.create(Instant.parse("2025-01-01T00:00:00Z"), 46, "fuel_flow", 461.75));
    assertThat(readings.selectExpr("count(*)", "count(value)", "sum(value)").first())
        .isEqualTo(RowFactory.create(1000L, 962L, 488_050.75));
  }

  @Test
  void appliesTheClockOffset() {
    Row first = reader.option("clockOffsetSeconds", 60).load(SAMPLE).first();
    assertThat(first.getInstant(0)).isEqualTo("2025-01-01T00:01:00Z");
  }
}
