package dev.bowyer.integration;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The HDF5 file that {@code write_hdf5.py} writes. Each value is a function of its row index. */
final class Hdf5Sample {
  private static final long ROW_COUNT = 200_000;

  private Hdf5Sample() {}

  static String getPath() {
    return SuiteEnvironment.getVariable("BOWYER_HDF5_SAMPLE");
  }

  static DataFrameReader createReader(SparkSession spark) {
    return spark.read().format("hdf5").option("group", "/");
  }

  static Dataset<Row> loadRows(SparkSession spark) {
    return createReader(spark).load(getPath());
  }

  static void assertRows(Dataset<Row> rows) {
    Row totals =
        rows.selectExpr(
                "count(*)",
                "sum(id)",
                """
                count_if(unsigned = id AND even = (id % 2 = 0) AND name = concat('n', id % 1000)
                  AND pair = array(id / 2, -id))\
                """)
            .first();
    assertThat(totals.getLong(0)).as("row count").isEqualTo(ROW_COUNT);
    assertThat(totals.getLong(1)).as("sum of ids").isEqualTo(ROW_COUNT * (ROW_COUNT - 1) / 2);
    assertThat(totals.getLong(2)).as("rows with the expected values").isEqualTo(ROW_COUNT);
  }
}
