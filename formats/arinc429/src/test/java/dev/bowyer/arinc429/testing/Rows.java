package dev.bowyer.arinc429.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Collects the rows of one file in file order, regardless of the order of its splits. */
public final class Rows {
  private Rows() {}

  public static List<Row> collectInFileOrder(Dataset<Row> rows) {
    List<Row> sorted = new ArrayList<>(rows.collectAsList());
    sorted.sort(Comparator.comparing(row -> row.<Long>getAs("file_offset")));
    return sorted;
  }

  /** Returns one column. It reads all columns, so that tests reuse Spark's generated code. */
  public static List<Object> collectColumn(Dataset<Row> rows, String name) {
    return collectInFileOrder(rows).stream().map(row -> row.<Object>getAs(name)).toList();
  }

  /** Asserts equal rows, and reports only the first difference. */
  public static void assertRows(Dataset<Row> actual, List<Row> expected) {
    List<Row> rows = collectInFileOrder(actual);
    for (int i = 0; i < Math.min(rows.size(), expected.size()); i++) {
      assertThat(rows.get(i)).as("row %d", i).isEqualTo(expected.get(i));
    }
    assertThat(rows.size()).as("row count").isEqualTo(expected.size());
  }
}
