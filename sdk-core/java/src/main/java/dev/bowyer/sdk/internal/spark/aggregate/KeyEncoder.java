package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.vector.DictionaryVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/** Assigns ids, from 0 in order of first occurrence, to the values of one grouping column. */
final class KeyEncoder {
  /** No 32-bit integer or string has this code. */
  private static final long NULL = 0xFFL << 32 | 0xFF;

  private final int ordinal;
  private final ColumnValues reader = new ColumnValues();
  private final LongIndex codes = new LongIndex();
  private final Map<UTF8String, Integer> longStrings = new HashMap<>();
  private final DictionaryCache dictionaryIds = new DictionaryCache();

  KeyEncoder(int ordinal) {
    this.ordinal = ordinal;
  }

  int size() {
    return codes.size();
  }

  /** Stores the ids of the selected rows at the start of {@code ids}. */
  void assignIds(ColumnarBatch batch, Selection selection, int[] ids) {
    ColumnVector column = batch.column(ordinal);
    int[] rows = selection.rows();
    int size = selection.size();
    if (column instanceof DictionaryVector encoded) {
      assignDictionaryIds(encoded, rows, size, ids);
    } else if (column instanceof ConstantColumnVector) {
      Arrays.fill(ids, 0, size, getId(column, 0));
    } else if (ColumnValues.supports(column.dataType()) && !column.hasNull()) {
      long[] values = reader.readLongs(column, selection);
      for (int i = 0; i < size; i++) {
        ids[i] = codes.getId(values[i]);
      }
    } else {
      for (int i = 0; i < size; i++) {
        ids[i] = getId(column, rows[i]);
      }
    }
  }

  private void assignDictionaryIds(DictionaryVector column, int[] rows, int size, int[] ids) {
    int[] cached = dictionaryIds.getValues(column);
    for (int i = 0; i < size; i++) {
      int row = rows[i];
      int slot = DictionaryCache.getSlot(column, row);
      if (cached[slot] == DictionaryCache.ABSENT) {
        cached[slot] = getId(column, row);
      }
      ids[i] = cached[slot];
    }
  }

  private int getId(ColumnVector column, int row) {
    return codes.getId(column.isNullAt(row) ? NULL : encodeValue(column, row));
  }

  private long encodeValue(ColumnVector column, int row) {
    DataType type = column.dataType();
    if (type instanceof StringType) {
      return encodeString(column.getUTF8String(row));
    } else if (type instanceof BooleanType) {
      return column.getBoolean(row) ? 1 : 0;
    } else if (type instanceof ByteType) {
      return column.getByte(row);
    }
    return type instanceof ShortType ? column.getShort(row) : column.getInt(row);
  }

  /** The low byte is a short string's length, under its bytes; or 8, under a long one's id. */
  private long encodeString(UTF8String text) {
    if (text.numBytes() < Long.BYTES) {
      long code = 0;
      for (int i = 0; i < text.numBytes(); i++) {
        code = code << 8 | (text.getByte(i) & 0xFF);
      }
      return code << 8 | text.numBytes();
    }
    Integer id = longStrings.get(text);
    if (id == null) {
      id = longStrings.size();
      longStrings.put(text.copy(), id);
    }
    return (long) id << 8 | Long.BYTES;
  }
}
