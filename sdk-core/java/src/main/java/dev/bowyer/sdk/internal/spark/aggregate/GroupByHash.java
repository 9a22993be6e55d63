package dev.bowyer.sdk.internal.spark.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Assigns a group id, from 0, to each distinct key. It processes one column at a time. */
final class GroupByHash {
  private final List<Integer> columns;
  private final List<KeyEncoder> encoders;

  /** For each key column after the first, the ids of the key prefixes that end with it. */
  private final List<LongIndex> prefixes;

  private final List<Object[]> keys = new ArrayList<>();
  private int[] groups = new int[0];
  private int[] valueIds = new int[0];

  GroupByHash(List<Integer> columns) {
    this.columns = columns;
    this.encoders = columns.stream().map(KeyEncoder::new).toList();
    this.prefixes = columns.stream().skip(1).map(column -> new LongIndex()).toList();
  }

  int size() {
    return keys.size();
  }

  Object[] getKey(int group) {
    return keys.get(group);
  }

  /**
   * Returns the groups of the selected rows, in order. Without key columns they are all 0. The
   * selection must not be empty.
   */
  int[] assignGroups(ColumnarBatch batch, Selection selection) {
    int[] rows = selection.rows();
    if (groups.length < rows.length) {
      groups = new int[rows.length];
      valueIds = new int[rows.length];
    }
    int groupCount = 1;
    if (!encoders.isEmpty()) {
      encoders.get(0).assignIds(batch, selection, groups);
      groupCount = encoders.get(0).size();
    }
    for (int i = 0; i < prefixes.size(); i++) {
      encoders.get(i + 1).assignIds(batch, selection, valueIds);
      extendPrefixes(prefixes.get(i), selection.size());
      groupCount = prefixes.get(i).size();
    }
    for (int i = 0; keys.size() < groupCount; i++) {
      if (groups[i] == keys.size()) {
        keys.add(copyKey(batch, rows[i]));
      }
    }
    return groups;
  }

  private void extendPrefixes(LongIndex prefix, int size) {
    for (int i = 0; i < size; i++) {
      groups[i] = prefix.getId((long) groups[i] << 32 | valueIds[i]);
    }
  }

  private Object[] copyKey(ColumnarBatch batch, int row) {
    InternalRow source = batch.getRow(row);
    return columns.stream()
        .map(c -> source.isNullAt(c) ? null : source.get(c, batch.column(c).dataType()))
        .map(InternalRow::copyValue)
        .toArray();
  }
}
