package dev.bowyer.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.conformance.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Filters on columns whose names are not SQL identifiers, with the packaged jar. */
class ColumnNameIT {
  private static final Map<String, String> OPTIONS = Map.of("dataset", "wind speed,T(K),温度");

  /** Each predicate removes at least one row that the other two keep. */
  private static final String FILTER = "`wind speed` >= 1 AND `T(K)` < 275 AND `温度` != 30";

  private static final List<Row> EXPECTED_ROWS =
      List.of(
          RowFactory.create(1, 271, 10),
          RowFactory.create(2, 272, 20),
          RowFactory.create(4, 274, 40));

  private static SparkSession spark;
  @TempDir static Path inputDirectory;

  @BeforeAll
  static void writeInput() throws IOException {
    spark = LocalSpark.session();
    Fixtures.writeFile("special_column_names", inputDirectory);
  }

  @ParameterizedTest
  @EnumSource
  void filtersBatchQuery(ReadPath readPath) {
    Dataset<Row> table = readPath.load(spark, inputDirectory, OPTIONS);
    assertThat(table.columns()).containsExactly("wind speed", "T(K)", "温度");
    assertThat(table.where(FILTER).collectAsList()).isEqualTo(EXPECTED_ROWS);
  }

  @Test
  void filtersStream(@TempDir Path checkpointDirectory) throws TimeoutException {
    StreamingQuery query =
        spark
            .readStream()
            .format("hdf5")
            .options(OPTIONS)
            .load(inputDirectory.toString())
            .where(FILTER)
            .writeStream()
            .format("memory")
            .queryName("filtered_rows")
            .option("checkpointLocation", checkpointDirectory.toString())
            .start();
    try {
      query.processAllAvailable();
      assertThat(spark.table("filtered_rows").collectAsList()).isEqualTo(EXPECTED_ROWS);
    } finally {
      query.stop();
    }
  }
}
