package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import org.apache.spark.sql.vectorized.ColumnVector;

/** The state of some aggregates of one column, for every group. */
interface Accumulator {
  /** Stands for the group of a row whose value is null. */
  int NULL_VALUE = -1;

  /** Makes room for the groups with ids below {@code capacity}, which never decreases. */
  void resize(int capacity);

  /** Adds the selected rows. {@code groups} has their groups, in order, or {@link #NULL_VALUE}. */
  void addRows(ColumnVector column, Selection selection, int[] groups);

  /** Returns a result for a group that has at least one value. */
  Object getResult(Kind kind, int group);
}
