package dev.bowyer.sdk.internal.spark.vector;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads Arrow's buffers by address. Sizes and offsets are validated once for each batch, because
 * {@code ArrowColumnVector}'s checks on each value would halve the speed of a scan.
 *
 * <p>One class serves nearly every type, so that the compiler inlines calls from Spark's row views.
 */
sealed class AddressVector extends BorrowedVector permits PooledStringVector, DictionaryVector {
  private final BorrowedVector[] children;
  private int nullCount;

  /** A copy of the bitmap, if the batch has nulls. */
  private byte[] validity = new byte[0];

  private long offsets;
  private long values;

  AddressVector(ValueVector vector) {
    super(vector);
    children =
        ((FieldVector) vector)
            .getChildrenFromFields().stream()
                .map(BorrowedVector::wrap)
                .toArray(BorrowedVector[]::new);
  }

  static boolean supports(ValueVector vector) {
    return vector instanceof BaseFixedWidthVector
        || vector instanceof BaseVariableWidthVector
        || vector instanceof StructVector
        || (vector instanceof ListVector && !(vector instanceof MapVector));
  }

  @Override
  public void bind(int rowCount) {
    if (vector().getValueCount() < rowCount) {
      throw OffsetValidator.createTooShortError(vector(), rowCount);
    }
    if (rowCount == 0) {
      return;
    }
    ValueVector vector = vector();
    int bitmapLength = (rowCount + 7) >>> 3;
    nullCount =
        rowCount
            - countBits(getAddress(vector.getValidityBuffer(), bitmapLength, rowCount), rowCount);
    if (nullCount > 0) {
      validity = validity.length < bitmapLength ? new byte[bitmapLength] : validity;
      vector.getValidityBuffer().getBytes(0, validity, 0, bitmapLength);
    }
    int itemCount = rowCount;
    if (vector instanceof BaseFixedWidthVector fixed) {
      long bytes =
          vector instanceof BitVector ? bitmapLength : (long) rowCount * fixed.getTypeWidth();
      values = getAddress(vector.getDataBuffer(), bytes, rowCount);
    } else if (!(vector instanceof StructVector)) {
      itemCount = OffsetValidator.validateOffsets(vector, rowCount);
      offsets = vector.getOffsetBuffer().memoryAddress();
      if (vector instanceof BaseVariableWidthVector) {
        values = getAddress(vector.getDataBuffer(), itemCount, rowCount);
      }
    }
    for (BorrowedVector child : children) {
      child.bind(itemCount);
    }
  }

  private long getAddress(ArrowBuf buffer, long length, int rowCount) {
    return OffsetValidator.getAddress(vector(), buffer, length, rowCount);
  }

  @Override
  public boolean hasNull() {
    return nullCount > 0;
  }

  @Override
  public int numNulls() {
    return nullCount;
  }

  @Override
  public boolean isNullAt(int row) {
    // No call here: Java 25 would not inline it where few columns have nulls, and would slow them
    // all.
    return nullCount > 0 && (validity[row >>> 3] >> (row & 7) & 1) == 0;
  }

  @Override
  public boolean getBoolean(int row) {
    return getBit(values, row);
  }

  @Override
  public byte getByte(int row) {
    return Platform.getByte(null, values + row);
  }

  @Override
  public short getShort(int row) {
    return Platform.getShort(null, values + 2L * row);
  }

  @Override
  public int getInt(int row) {
    return Platform.getInt(null, values + 4L * row);
  }

  @Override
  public long getLong(int row) {
    return Platform.getLong(null, values + 8L * row);
  }

  @Override
  public float getFloat(int row) {
    return Platform.getFloat(null, values + 4L * row);
  }

  @Override
  public double getDouble(int row) {
    return Platform.getDouble(null, values + 8L * row);
  }

  /** Avoids Arrow's {@code BigDecimal} for a value that fits a long, as most uint64 values do. */
  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    long lowBits = Platform.getLong(null, values + 16L * row);
    long highBits = Platform.getLong(null, values + 16L * row + 8);
    return highBits == lowBits >> 63
        ? Decimal.apply(lowBits, precision, scale)
        : super.getDecimal(row, precision, scale);
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int start = getOffset(row);
    return UTF8String.fromAddress(null, values + start, getOffset(row + 1) - start);
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public ColumnarArray getArray(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int start = getOffset(row);
    return new ColumnarArray(children[0], start, getOffset(row + 1) - start);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  final long valuesAddress() {
    return values;
  }

  final long offsetsAddress() {
    return offsets;
  }

  final int getOffset(int row) {
    return Platform.getInt(null, offsets + 4L * row);
  }

  private static int countBits(long bitmap, int rowCount) {
    int count = 0;
    int wordCount = rowCount / Long.SIZE;
    for (int i = 0; i < wordCount; i++) {
      count += Long.bitCount(Platform.getLong(null, bitmap + 8L * i));
    }
    for (int row = wordCount * Long.SIZE; row < rowCount; row++) {
      count += getBit(bitmap, row) ? 1 : 0;
    }
    return count;
  }

  private static boolean getBit(long bitmap, int row) {
    return (Platform.getByte(null, bitmap + (row >>> 3)) >> (row & 7) & 1) != 0;
  }
}
