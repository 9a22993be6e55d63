package dev.bowyer.sdk.internal.spark.vector;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.unsafe.Platform;

/** Validates a decoder's offset buffers, which Spark's string and array accessors never check. */
final class OffsetValidator {
  private OffsetValidator() {}

  /** Validates the first {@code rowCount} rows of {@code vector} and of all its descendants. */
  static void validateRecursively(FieldVector vector, long rowCount) {
    if (rowCount > vector.getValueCount()) {
      throw createTooShortError(vector, rowCount);
    }
    if (rowCount == 0) {
      return;
    }
    long itemCount = rowCount;
    if (vector instanceof BaseLargeVariableWidthVector) {
      itemCount = validateLargeOffsets(vector, rowCount);
    } else if (vector instanceof BaseVariableWidthVector || vector instanceof ListVector) {
      itemCount = validateOffsets(vector, (int) rowCount);
    }
    if (vector instanceof BaseLargeVariableWidthVector
        || vector instanceof BaseVariableWidthVector) {
      getAddress(vector, vector.getDataBuffer(), itemCount, rowCount);
    }
    for (FieldVector child : vector.getChildrenFromFields()) {
      validateRecursively(child, itemCount);
    }
  }

  /** Checks that 32-bit offsets are non-negative and ascending, and returns the last. */
  static int validateOffsets(ValueVector vector, int rowCount) {
    long offsets = getAddress(vector, vector.getOffsetBuffer(), 4L * rowCount + 4, rowCount);
    int previous = 0;
    for (int i = 0; i <= rowCount; i++) {
      int offset = Platform.getInt(null, offsets + 4L * i);
      if (offset < previous) {
        throw createOrderError(vector, i, offset, previous);
      }
      previous = offset;
    }
    return previous;
  }

  /** Returns the address of {@code buffer}, after checking that it holds {@code length} bytes. */
  static long getAddress(ValueVector vector, ArrowBuf buffer, long length, long rowCount) {
    if (buffer.capacity() < length) {
      throw createTooShortError(vector, rowCount);
    }
    return buffer.memoryAddress();
  }

  static IllegalStateException createTooShortError(ValueVector vector, long rowCount) {
    return new IllegalStateException(
        "The decoder's vector %s holds fewer than its batch's %s values. Call setRowCount last."
            .formatted(vector.getName(), rowCount));
  }

  private static long validateLargeOffsets(ValueVector vector, long rowCount) {
    long offsets = getAddress(vector, vector.getOffsetBuffer(), 8 * rowCount + 8, rowCount);
    long previous = 0;
    for (long i = 0; i <= rowCount; i++) {
      long offset = Platform.getLong(null, offsets + 8 * i);
      if (offset < previous) {
        throw createOrderError(vector, i, offset, previous);
      }
      previous = offset;
    }
    return previous;
  }

  private static IllegalStateException createOrderError(
      ValueVector vector, long index, long offset, long minimum) {
    return new IllegalStateException(
        ("Invalid offset %s at index %s of the decoder's vector %s. Expected at least %s."
                + " Set variable-length values in row order.")
            .formatted(offset, index, vector.getName(), minimum));
  }
}
