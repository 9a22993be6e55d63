package dev.bowyer.arinc429.report;

import java.util.Comparator;
import org.apache.spark.sql.Row;

/** One label on one bus. */
record BusLabel(BusId bus, String octal) implements Comparable<BusLabel> {
  private static final Comparator<BusLabel> ORDER =
      Comparator.comparing(BusLabel::bus).thenComparing(BusLabel::octal);

  static BusLabel fromRow(Row row) {
    return new BusLabel(BusId.fromRow(row), row.getAs("label"));
  }

  @Override
  public int compareTo(BusLabel other) {
    return ORDER.compare(this, other);
  }
}
