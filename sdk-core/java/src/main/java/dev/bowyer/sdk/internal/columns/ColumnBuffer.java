package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.Filter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * One column of the current batch, followed by its value in the current row. Values are buffered on
 * the heap, where a row is cheap to discard, and are copied to Arrow once for each batch.
 *
 * <p>The setters validate a value even if the column is not stored, so that the rows do not depend
 * on the query's columns. They throw {@link BadRecordException} for a value that the type cannot
 * hold, and {@link DecoderUsageException} for a value of another type.
 */
public abstract sealed class ColumnBuffer
    permits DecimalBuffer, FixedWidthBuffer, NestedBuffer, VariableWidthBuffer {
  static final int INITIAL_CAPACITY = 16;

  /** Multiplying by this moves the low bit of each byte of a word into its highest byte. */
  private static final long GATHER_LOW_BITS = 0x0102_0408_1020_4080L;

  /** The column's name or, for a nested field, the names from the column down, joined by dots. */
  final String path;

  final ColumnType type;

  /** 1 for each row that has a value, and 0 for all others. Its length is a multiple of eight. */
  private byte[] valid = new byte[INITIAL_CAPACITY];

  private RowPosition position = new RowPosition();
  private boolean stored;
  private boolean filtered;

  ColumnBuffer(String path, ColumnType type) {
    this.path = path;
    this.type = type;
  }

  static ColumnBuffer create(String path, ColumnType type) {
    if (type instanceof ColumnType.StructType) {
      return new StructBuffer(path, type);
    } else if (type instanceof ColumnType.ArrayType || type instanceof ColumnType.MapType) {
      return new ListBuffer(path, type);
    } else if (type instanceof ColumnType.DecimalType || type == Scalar.UINT64) {
      return new DecimalBuffer(path, type);
    } else if (type instanceof Scalar scalar && type != Scalar.STRING && type != Scalar.BINARY) {
      return new FixedWidthBuffer(path, scalar);
    }
    return new VariableWidthBuffer(path, type);
  }

  abstract void grow(int capacity);

  /** Clears the value of the current row. */
  abstract void clearValue();

  /** Replaces the content of {@code vector} with the completed rows. */
  abstract void copyTo(FieldVector vector);

  /** Returns the approximate number of heap bytes of the completed rows. */
  abstract long getByteCount();

  /**
   * Sets the filter of {@link #valueMatchesFilter}, and returns whether it applies to this type.
   */
  boolean setFilter(@Nullable Filter filter) {
    return false;
  }

  boolean valueMatchesFilter() {
    return true;
  }

  void setBoolean(boolean value) {
    throw createTypeError("a boolean");
  }

  public void setLong(long value) {
    throw createTypeError("an integer");
  }

  void setFloat(float value) {
    throw createTypeError("a float");
  }

  void setDouble(double value) {
    throw createTypeError("a double");
  }

  public void setDecimal(BigDecimal value) {
    throw createTypeError("a BigDecimal");
  }

  public void setString(String value) {
    throw createTypeError("a string");
  }

  public void setBytes(ByteBuffer source, int index, int length) {
    throw createTypeError("bytes");
  }

  final DecoderUsageException createTypeError(String valueKind) {
    return new DecoderUsageException(
        "Cannot write %s to %s, whose type is %s. Write the values in the declared order and types."
            .formatted(valueKind, path, ColumnTypes.toDdl(type)));
  }

  final BadRecordException createValueError(String problem) {
    return new BadRecordException("the value of " + path + " " + problem);
  }

  void reset(boolean selected, @Nullable Filter filter) {
    filtered = setFilter(filter);
    stored = selected || filtered;
    truncate(0);
  }

  /** Moves this empty column to {@code newPosition}, which must be at the first row. */
  final void setPosition(RowPosition newPosition) {
    position = newPosition;
  }

  final int getRowCount() {
    return position.rowCount;
  }

  final int getCapacity() {
    return valid.length;
  }

  final boolean isStored() {
    return stored;
  }

  final boolean isFiltered() {
    return filtered;
  }

  final boolean isValid() {
    return valid[getRowCount()] != 0;
  }

  final void markValid() {
    valid[getRowCount()] = 1;
    position.hasValues = true;
  }

  /** Ends the row of a column that does not share its position. */
  final void endRow() {
    if (++position.rowCount == valid.length) {
      resize(Math.multiplyExact(valid.length, 2));
    }
    clearValue();
  }

  final void resize(int capacity) {
    valid = Arrays.copyOf(valid, capacity);
    grow(capacity);
  }

  /**
   * Clears the row {@code newRowCount} and moves to it. A shared position must be there already.
   */
  final void truncate(int newRowCount) {
    clearValidity(newRowCount);
    position.rowCount = newRowCount;
    clearValue();
  }

  /** Makes the rows from {@code startRow} to the current row null. */
  final void clearValidity(int startRow) {
    if (startRow <= getRowCount()) {
      Arrays.fill(valid, startRow, getRowCount() + 1, (byte) 0);
    }
  }

  /** Writes the validity bitmap of the completed rows, and returns the number of nulls. */
  final int writeValidity(ArrowBuf target) {
    return getRowCount() - writeBits(target, valid);
  }

  /**
   * Writes a bit for each completed row, and returns the number of set bits.
   *
   * @param flags 0 or 1 for each row, padded to a multiple of eight
   */
  final int writeBits(ArrowBuf target, byte[] flags) {
    byte[] bits = new byte[getBitmapLength()];
    int setCount = 0;
    for (int i = 0; i < bits.length; i++) {
      int packed = (int) ((Bytes.getLong(flags, i * Byte.SIZE) * GATHER_LOW_BITS) >>> 56);
      packed &= (1 << Math.min(getRowCount() - i * Byte.SIZE, Byte.SIZE)) - 1;
      bits[i] = (byte) packed;
      setCount += Integer.bitCount(packed);
    }
    target.setBytes(0, bits);
    return setCount;
  }

  final int getBitmapLength() {
    return (getRowCount() + 7) / 8;
  }

  final void writeOffsets(ArrowBuf target, int[] offsets) {
    toByteBuffer(target, (getRowCount() + 1) * Integer.BYTES)
        .asIntBuffer()
        .put(offsets, 0, getRowCount() + 1);
  }

  static ByteBuffer toByteBuffer(ArrowBuf buffer, int length) {
    return buffer.nioBuffer(0, length).order(ByteOrder.nativeOrder());
  }
}
