package dev.bowyer.sdk;

import dev.bowyer.sdk.internal.columns.ColumnBuffer;
import dev.bowyer.sdk.internal.columns.FixedWidthBuffer;
import dev.bowyer.sdk.internal.columns.ValueCursor;
import java.math.BigDecimal;
import java.nio.ByteBuffer;

/**
 * A column of a {@link RecordFormat}. Its {@code set} method sets the value in the current row. A
 * column that is not set is null in that row.
 */
public sealed interface Column {
  /** A {@code boolean} column. */
  final class OfBoolean implements Column {
    private final FixedWidthBuffer buffer;

    OfBoolean(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(boolean value) {
      buffer.set(value ? 1 : 0);
    }
  }

  /** A {@code tinyint} column. */
  final class OfByte implements Column {
    private final FixedWidthBuffer buffer;

    OfByte(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(byte value) {
      buffer.set(value);
    }
  }

  /** A {@code smallint} column. */
  final class OfShort implements Column {
    private final FixedWidthBuffer buffer;

    OfShort(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(short value) {
      buffer.set(value);
    }
  }

  /** An {@code int} or {@code date} column. */
  final class OfInt implements Column {
    private final FixedWidthBuffer buffer;

    OfInt(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(int value) {
      buffer.set(value);
    }
  }

  /** A {@code bigint} or {@code timestamp} column. */
  final class OfLong implements Column {
    private final FixedWidthBuffer buffer;

    OfLong(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(long value) {
      buffer.set(value);
    }
  }

  /** A {@code decimal(20,0)} column of unsigned 64-bit integers. */
  final class OfUnsignedLong implements Column {
    private final ColumnBuffer buffer;

    OfUnsignedLong(ColumnBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value to {@code bits}, interpreted as unsigned. */
    public void set(long bits) {
      buffer.setLong(bits);
    }
  }

  /** A {@code decimal} column. A value that it cannot hold exactly makes a bad record. */
  final class OfDecimal implements Column {
    private final ColumnBuffer buffer;

    OfDecimal(ColumnBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(BigDecimal value) {
      buffer.setDecimal(value);
    }

    /** Sets the value from its digits: 1234 is 12.34 in a column of scale 2. */
    public void setUnscaled(long unscaled) {
      buffer.setLong(unscaled);
    }
  }

  /** A {@code float} column. */
  final class OfFloat implements Column {
    private final FixedWidthBuffer buffer;

    OfFloat(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(float value) {
      buffer.set(Float.floatToRawIntBits(value));
    }
  }

  /** A {@code double} column. */
  final class OfDouble implements Column {
    private final FixedWidthBuffer buffer;

    OfDouble(FixedWidthBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(double value) {
      buffer.set(Double.doubleToRawLongBits(value));
    }
  }

  /** A {@code string} column. */
  final class OfString implements Column {
    private final ColumnBuffer buffer;

    OfString(ColumnBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    public void set(String value) {
      buffer.setString(value);
    }

    /**
     * Copies the value from {@code length} bytes of UTF-8 at {@code index}, without creating a
     * string.
     *
     * @throws BadRecordException if they are not UTF-8
     */
    public void set(ByteBuffer bytes, int index, int length) {
      buffer.setBytes(bytes, index, length);
    }
  }

  /** A {@code string} column of the constant names of the enum {@code E}. */
  final class OfEnum<E extends Enum<E>> implements Column {
    private final ColumnBuffer buffer;

    OfEnum(ColumnBuffer buffer) {
      this.buffer = buffer;
    }

    /** Sets the value. */
    @SuppressWarnings("EnumOrdinal") // The labels come from the same class.
    public void set(E value) {
      buffer.setLong(value.ordinal());
    }
  }

  /** A {@code binary} column. */
  final class OfBinary implements Column {
    private final ColumnBuffer buffer;

    OfBinary(ColumnBuffer buffer) {
      this.buffer = buffer;
    }

    /** Copies the value from {@code length} bytes at {@code index}. */
    public void set(ByteBuffer bytes, int index, int length) {
      buffer.setBytes(bytes, index, length);
    }
  }

  /** An {@code array}, {@code struct} or {@code map} column. */
  final class OfNested implements Column {
    private final ColumnBuffer buffer;
    private final ValueCursor cursor;

    OfNested(ColumnBuffer buffer, ValueCursor cursor) {
      this.buffer = buffer;
      this.cursor = cursor;
    }

    /**
     * Starts the value, and returns the writer of its content. Call {@link ValueWriter#end} before
     * another nested column begins or the row ends.
     */
    public ValueWriter begin() {
      cursor.startNestedValue(buffer);
      return cursor;
    }
  }
}
