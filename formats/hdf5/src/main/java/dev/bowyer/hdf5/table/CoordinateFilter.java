package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.cf.ConvertedType;
import dev.bowyer.hdf5.cf.NumberConverter;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Filter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/**
 * Translates a filter on the coordinate of the first row axis to indices on that axis. It reads the
 * coordinate, so the values need not be sorted.
 */
final class CoordinateFilter {
  /** Further indices extend the last range, which selects more rows than necessary. */
  private static final int MAX_RANGE_COUNT = 4096;

  private final Filter.Integers filter;
  private final RowSource source;
  private final NumberConverter converter;
  private final List<Filter.Range> ranges = new ArrayList<>();
  private boolean isBlockInvalid;

  private CoordinateFilter(Filter.Integers filter, RowSource source, ConvertedType type) {
    this.filter = filter;
    this.source = source;
    this.converter = new NumberConverter(type);
  }

  /**
   * Returns the indices of {@code context}'s filter that {@code filter} also selects. They are
   * unchanged unless {@code column} is the first axis's coordinate.
   *
   * @param taskRows the rows for which the result is valid
   */
  static RowIndexFilter restrictIndices(
      ScanContext context, Hyperslab taskRows, Table.Column column, Filter.Integers filter) {
    ConvertedType type = ConvertedType.fromType(column.type());
    if (!(column.source() instanceof ColumnSource.DatasetValues values)
        || !values.isCoordinate
        || values.rowAxes[0] != 0
        || values.dataset.type() instanceof Datatype.Compound
        || type == null
        || !(type.outputType() instanceof IntegerType)) {
      return context.rowFilter;
    }
    return new CoordinateFilter(filter, RowSource.open(context, values.dataset, 1), type)
        .selectIndices(taskRows.getLeadingAxes(1), context.rowFilter);
  }

  private RowIndexFilter selectIndices(Hyperslab indices, RowIndexFilter rowFilter) {
    source.startRegion(indices);
    for (Hyperslab range : rowFilter.selectRanges(indices)) {
      Iterator<Hyperslab> blocks = range.split(NumberConverter.BLOCK_LENGTH);
      blocks.forEachRemaining(this::selectInBlock);
    }
    return new RowIndexFilter(new Filter.Integers(ranges));
  }

  /** Selects all of an invalid block, so that the scan reports its error. */
  private void selectInBlock(Hyperslab block) {
    isBlockInvalid = false;
    int count = (int) block.getElementCount();
    Slice stored = source.readRows(block, (rows, offset, length, reason) -> isBlockInvalid = true);
    BitSet nulls = new BitSet();
    try {
      converter.convertBlock(stored.array(), stored.offset(), source.getStride(), count, nulls, 0);
    } catch (BadFileException e) {
      isBlockInvalid = true;
    }
    for (int i = 0; i < count; i++) {
      if (isBlockInvalid || (!nulls.get(i) && filter.allows(converter.integers[i]))) {
        addIndex(block.start()[0] + i);
      }
    }
  }

  private void addIndex(long index) {
    int last = ranges.size() - 1;
    if (last >= 0 && (ranges.get(last).max() == index - 1 || ranges.size() == MAX_RANGE_COUNT)) {
      ranges.set(last, new Filter.Range(ranges.get(last).min(), index));
    } else {
      ranges.add(new Filter.Range(index, index));
    }
  }
}
