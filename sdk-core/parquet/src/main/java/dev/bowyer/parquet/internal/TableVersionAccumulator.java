package dev.bowyer.parquet.internal;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.util.AccumulatorV2;

/**
 * Merges table versions by directory name, so that the driver keeps one for any number of tasks.
 */
final class TableVersionAccumulator extends AccumulatorV2<TableVersion, Map<String, TableVersion>> {
  private static final long serialVersionUID = 1;

  private final HashMap<String, TableVersion> versions = new HashMap<>();

  @Override
  public synchronized void add(TableVersion version) {
    versions.merge(
        version.directory().getName(),
        version,
        (first, second) -> first.addRows(second.firstFile(), second.rowCount()));
  }

  @Override
  public void merge(AccumulatorV2<TableVersion, Map<String, TableVersion>> other) {
    other.value().values().forEach(this::add);
  }

  @Override
  public synchronized Map<String, TableVersion> value() {
    return new HashMap<>(versions);
  }

  @Override
  public synchronized boolean isZero() {
    return versions.isEmpty();
  }

  @Override
  public TableVersionAccumulator copy() {
    TableVersionAccumulator copy = new TableVersionAccumulator();
    copy.merge(this);
    return copy;
  }

  @Override
  public synchronized void reset() {
    versions.clear();
  }
}
