package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.filter.FilterTranslator;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * Copies the selected values of a numeric or time column to a reused array, so that each loop over
 * them is written for one type. The value of a null row is undefined.
 */
final class ColumnValues {
  private long[] longs = new long[0];
  private double[] doubles = new double[0];

  static boolean supports(DataType type) {
    return FilterTranslator.isInteger(type) || isFloatingPoint(type);
  }

  static boolean isFloatingPoint(DataType type) {
    return type instanceof DoubleType || type instanceof FloatType;
  }

  /** Returns the object with which a row holds {@code value} in a column of {@code type}. */
  static Object boxLong(DataType type, long value) {
    if (type instanceof ByteType) {
      return (byte) value;
    } else if (type instanceof ShortType) {
      return (short) value;
    } else if (type instanceof IntegerType || type instanceof DateType) {
      return (int) value;
    }
    return value;
  }

  /** Returns a long that sorts as Spark sorts {@code value}: -0.0 equals 0.0, and NaN is last. */
  static long toSortKey(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  /** Reads an integer or time column. The result is valid until the next call. */
  long[] readLongs(ColumnVector column, Selection selection) {
    int[] rows = selection.rows();
    int size = selection.size();
    long[] target = reserveLongs(rows.length);
    DataType type = column.dataType();
    if (type instanceof ByteType) {
      for (int i = 0; i < size; i++) {
        target[i] = column.getByte(rows[i]);
      }
    } else if (type instanceof ShortType) {
      for (int i = 0; i < size; i++) {
        target[i] = column.getShort(rows[i]);
      }
    } else if (type instanceof IntegerType || type instanceof DateType) {
      for (int i = 0; i < size; i++) {
        target[i] = column.getInt(rows[i]);
      }
    } else {
      for (int i = 0; i < size; i++) {
        target[i] = column.getLong(rows[i]);
      }
    }
    return target;
  }

  /** Reads a numeric column, cast to doubles. The result is valid until the next call. */
  double[] readDoubles(ColumnVector column, Selection selection) {
    int[] rows = selection.rows();
    int size = selection.size();
    doubles = doubles.length < rows.length ? new double[rows.length] : doubles;
    double[] target = doubles;
    if (column.dataType() instanceof DoubleType) {
      for (int i = 0; i < size; i++) {
        target[i] = column.getDouble(rows[i]);
      }
    } else if (column.dataType() instanceof FloatType) {
      for (int i = 0; i < size; i++) {
        target[i] = column.getFloat(rows[i]);
      }
    } else {
      long[] integers = readLongs(column, selection);
      for (int i = 0; i < size; i++) {
        target[i] = (double) integers[i];
      }
    }
    return target;
  }

  /** Reads a column of any supported type as longs that sort as Spark sorts its values. */
  long[] readSortKeys(ColumnVector column, Selection selection) {
    if (!isFloatingPoint(column.dataType())) {
      return readLongs(column, selection);
    }
    double[] values = readDoubles(column, selection);
    long[] target = reserveLongs(values.length);
    int size = selection.size();
    for (int i = 0; i < size; i++) {
      target[i] = toSortKey(values[i]);
    }
    return target;
  }

  private long[] reserveLongs(int length) {
    longs = longs.length < length ? new long[length] : longs;
    return longs;
  }
}
