package dev.bowyer.sdk.internal.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.EnumType;
import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.Filter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** A column of strings, enum labels or binary values. */
final class VariableWidthBuffer extends ColumnBuffer {
  private static final int MAX_SHORT_LENGTH = 2 * Long.BYTES;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private final ByteBuffer[] labels;
  private byte[] bytes = new byte[INITIAL_CAPACITY];
  private int[] offsets = new int[INITIAL_CAPACITY + 1];
  private Set<ByteBuffer> filterValues = Set.of();
  private boolean negated;

  VariableWidthBuffer(String path, ColumnType type) {
    super(path, type);
    List<String> names = type instanceof EnumType enumType ? enumType.labels() : List.of();
    this.labels = names.stream().map(UTF_8::encode).toArray(ByteBuffer[]::new);
  }

  @Override
  public void setLong(long index) {
    if (!(type instanceof EnumType)) {
      super.setLong(index);
    } else if (index < 0 || index >= labels.length) {
      throw createValueError("is " + index + ", and its enum has " + labels.length + " labels");
    }
    ByteBuffer label = labels[(int) index];
    store(label, 0, label.limit());
  }

  @Override
  public void setString(String value) {
    if (type instanceof EnumType) {
      throw new DecoderUsageException(
          "Cannot write the string '%s' to the enum %s. Write the label's index."
              .formatted(value, path));
    } else if (type != Scalar.STRING) {
      super.setString(value);
    } else if (isStored()) {
      byte[] utf8 = value.getBytes(UTF_8);
      store(ByteBuffer.wrap(utf8), 0, utf8.length);
    }
  }

  @Override
  public void setBytes(ByteBuffer source, int index, int length) {
    Objects.checkFromIndexSize(index, length, source.limit());
    if (type != Scalar.STRING && type != Scalar.BINARY) {
      super.setBytes(source, index, length);
    }
    if (length > 0 && length <= MAX_SHORT_LENGTH && index + length >= Long.BYTES) {
      setShortBytes(source, index, length);
    } else {
      validateBytes(source, index, length, combineBytes(source, index, length));
      store(source, index, length);
    }
  }

  /**
   * Copies a value as two overlapping words, because a branch on its length would be mispredicted.
   * If it has fewer than eight bytes, the bytes before it are read and shifted out.
   */
  private void setShortBytes(ByteBuffer source, int index, int length) {
    int tailOffset = Math.max(length - Long.BYTES, 0);
    int shift = Byte.SIZE * (Long.BYTES - length + tailOffset);
    int tailIndex = index + length - Long.BYTES;
    long head = Bytes.getLong(source, tailIndex - tailOffset) >>> shift;
    long tail = Bytes.getLong(source, tailIndex) >>> shift;
    validateBytes(source, index, length, head | tail);
    if (isStored()) {
      int start = offsets[getRowCount()];
      ensureCapacity(Math.addExact(start, MAX_SHORT_LENGTH));
      Bytes.putLong(bytes, start, head);
      Bytes.putLong(bytes, start + tailOffset, tail);
      offsets[getRowCount() + 1] = start + length;
      markValid();
    }
  }

  private void ensureCapacity(int byteCount) {
    if (byteCount > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(byteCount, bytes.length * 2));
    }
  }

  private void store(ByteBuffer source, int index, int length) {
    if (!isStored()) {
      return;
    }
    int end = Math.addExact(offsets[getRowCount()], length);
    ensureCapacity(end);
    source.get(index, bytes, offsets[getRowCount()], length);
    offsets[getRowCount() + 1] = end;
    markValid();
  }

  /** Returns the bitwise OR of a string's bytes. A binary value needs no validation. */
  private long combineBytes(ByteBuffer source, int index, int length) {
    int combinedBits = 0;
    if (type == Scalar.STRING) {
      for (int i = 0; i < length; i++) {
        combinedBits |= source.get(index + i);
      }
    }
    return combinedBits;
  }

  private void validateBytes(ByteBuffer source, int index, int length, long combinedBits) {
    if (type == Scalar.STRING
        && (combinedBits & HIGH_BITS) != 0
        && !Bytes.isUtf8(source, index, length)) {
      throw createValueError("is not UTF-8");
    }
  }

  @Override
  boolean setFilter(@Nullable Filter filter) {
    if (!(filter instanceof Filter.Strings strings)) {
      return false;
    }
    filterValues = strings.values().stream().map(UTF_8::encode).collect(toSet());
    negated = strings.negated();
    return true;
  }

  @Override
  boolean valueMatchesFilter() {
    int start = offsets[getRowCount()];
    return filterValues.contains(ByteBuffer.wrap(bytes, start, offsets[getRowCount() + 1] - start))
        != negated;
  }

  @Override
  void grow(int capacity) {
    offsets = Arrays.copyOf(offsets, capacity + 1);
  }

  @Override
  void clearValue() {
    offsets[getRowCount() + 1] = offsets[getRowCount()];
  }

  @Override
  long getByteCount() {
    return offsets[getRowCount()] + (long) getRowCount() * Integer.BYTES;
  }

  @Override
  void copyTo(FieldVector vector) {
    BaseVariableWidthVector target = (BaseVariableWidthVector) vector;
    int byteCount = offsets[getRowCount()];
    // An empty batch has one offset too.
    int valueCount = Math.max(getRowCount(), 1);
    if (target.getValueCapacity() < valueCount || target.getByteCapacity() < byteCount) {
      target.allocateNew(byteCount, valueCount);
    }
    target.getDataBuffer().setBytes(0, bytes, 0, byteCount);
    writeOffsets(target.getOffsetBuffer(), offsets);
    writeValidity(target.getValidityBuffer());
    target.setLastSet(getRowCount() - 1);
  }
}
