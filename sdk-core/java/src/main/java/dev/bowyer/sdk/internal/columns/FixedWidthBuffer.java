package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.Filter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** A column whose values have at most 64 bits. */
public final class FixedWidthBuffer extends ColumnBuffer {
  /** The range of {@link #setLong}. It is empty unless the type is an integer or a time. */
  private final long min;

  private final long max;
  private long[] values = new long[INITIAL_CAPACITY];
  private Filter.Integers ranges = new Filter.Integers(List.of());

  FixedWidthBuffer(String path, Scalar type) {
    super(path, type);
    this.min =
        switch (type) {
          case INT8 -> Byte.MIN_VALUE;
          case INT16 -> Short.MIN_VALUE;
          case INT32, DATE -> Integer.MIN_VALUE;
          case INT64, TIMESTAMP -> Long.MIN_VALUE;
          default -> 0;
        };
    this.max =
        switch (type) {
          case UINT8 -> 0xFF;
          case UINT16 -> 0xFFFF;
          case UINT32 -> 0xFFFF_FFFFL;
          default -> ~min;
        };
  }

  /** Sets the value without validation. */
  public void set(long bits) {
    values[getRowCount()] = bits;
    markValid();
  }

  @Override
  void setBoolean(boolean value) {
    if (type != Scalar.BOOLEAN) {
      super.setBoolean(value);
    }
    set(value ? 1 : 0);
  }

  @Override
  public void setLong(long value) {
    if (value < min || value > max) {
      if (min > max) {
        super.setLong(value);
      }
      throw createValueError("is " + value + ", outside the range of " + type);
    }
    set(value);
  }

  @Override
  void setFloat(float value) {
    if (type == Scalar.FLOAT32) {
      set(Float.floatToRawIntBits(value));
    } else if (type == Scalar.FLOAT64) {
      setDouble(value);
    } else {
      super.setFloat(value);
    }
  }

  @Override
  void setDouble(double value) {
    if (type != Scalar.FLOAT64) {
      super.setDouble(value);
    }
    set(Double.doubleToRawLongBits(value));
  }

  @Override
  boolean setFilter(@Nullable Filter filter) {
    if (!(filter instanceof Filter.Integers integers) || min > max) {
      return false;
    }
    ranges = integers;
    return true;
  }

  @Override
  boolean valueMatchesFilter() {
    return ranges.allows(values[getRowCount()]);
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  /** Does nothing, because Arrow allows any value in a null row. */
  @Override
  void clearValue() {}

  @Override
  long getByteCount() {
    return (long) getRowCount() * Long.BYTES;
  }

  @Override
  void copyTo(FieldVector vector) {
    BaseFixedWidthVector target = (BaseFixedWidthVector) vector;
    int rowCount = getRowCount();
    if (target.getValueCapacity() < rowCount) {
      target.allocateNew(rowCount);
    }
    ByteBuffer data = toByteBuffer(target.getDataBuffer(), rowCount * target.getTypeWidth());
    switch (target.getTypeWidth()) {
      case Long.BYTES -> data.asLongBuffer().put(values, 0, rowCount);
      case Integer.BYTES -> {
        for (int i = 0; i < rowCount; i++) {
          data.putInt(i * Integer.BYTES, (int) values[i]);
        }
      }
      case Short.BYTES -> {
        for (int i = 0; i < rowCount; i++) {
          data.putShort(i * Short.BYTES, (short) values[i]);
        }
      }
      case Byte.BYTES -> {
        for (int i = 0; i < rowCount; i++) {
          data.put(i, (byte) values[i]);
        }
      }
      default -> {
        byte[] flags = new byte[getBitmapLength() * Byte.SIZE];
        for (int i = 0; i < rowCount; i++) {
          flags[i] = (byte) values[i];
        }
        writeBits(target.getDataBuffer(), flags);
      }
    }
    writeValidity(target.getValidityBuffer());
  }
}
