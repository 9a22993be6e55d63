package dev.bowyer.sdk;

/** Writes one row of a {@link Tables.Table}: a value for each column, in order. */
public interface RowWriter extends ValueWriter {
  /**
   * Adds the row if it matches the query's filters. If that fills a batch, the call returns when
   * the query requests the next one. A row that is not finished is discarded.
   */
  void finish();
}
