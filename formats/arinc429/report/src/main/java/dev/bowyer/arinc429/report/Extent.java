package dev.bowyer.arinc429.report;

import org.apache.spark.sql.Row;

/** The first and last position of a set of words on an {@link Axis}, and the word count. */
record Extent(long first, long last, long count) {
  static final Extent EMPTY = new Extent(Long.MAX_VALUE, Long.MIN_VALUE, 0);

  /** Returns the SQL aggregate for the struct that {@link #fromStruct} reads. */
  static String getAggregateSql(Axis axis) {
    return "struct(min(%1$s), max(%1$s), count(%1$s))".formatted(axis.positionSql);
  }

  static Extent fromStruct(Row struct) {
    return struct.getLong(2) == 0
        ? EMPTY
        : new Extent(struct.getLong(0), struct.getLong(1), struct.getLong(2));
  }

  Extent merge(Extent other) {
    return new Extent(
        Math.min(first, other.first), Math.max(last, other.last), count + other.count);
  }

  long getLength() {
    return count == 0 ? 0 : last - first;
  }
}
