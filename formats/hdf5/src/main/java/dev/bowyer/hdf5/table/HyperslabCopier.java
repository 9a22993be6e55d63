package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.LittleEndian;
import dev.bowyer.hdf5.file.Slice;
import java.util.Arrays;

/** Copies a hyperslab between two row-major arrays that each cover an enclosing hyperslab. */
final class HyperslabCopier {
  private final int sourceStart;
  private final int targetStart;

  /** The number of bytes that are contiguous in both arrays. */
  private final int runLength;

  /** The lengths of the axes outside a run, with the fastest-varying axis first. */
  private final int[] axisLengths;

  private final int[] sourceStrides;
  private final int[] targetStrides;
  private final int outerAxisCount;

  HyperslabCopier(Hyperslab selection, Hyperslab source, Hyperslab target, int elementSize) {
    sourceStart = (int) source.toLinearIndex(selection.start()) * elementSize;
    targetStart = (int) target.toLinearIndex(selection.start()) * elementSize;
    axisLengths = new int[selection.getRank() + 1];
    sourceStrides = new int[selection.getRank() + 1];
    targetStrides = new int[selection.getRank() + 1];
    axisLengths[0] = 1;
    int contiguousSize = elementSize;
    int axisCount = 0;
    int sourceStride = elementSize;
    int targetStride = elementSize;
    for (int axis = selection.getRank() - 1; axis >= 0; axis--) {
      int length = (int) selection.getLength(axis);
      if (sourceStride == contiguousSize && targetStride == contiguousSize) {
        contiguousSize *= length;
      } else if (length > 1) {
        axisLengths[axisCount] = length;
        sourceStrides[axisCount] = sourceStride;
        targetStrides[axisCount++] = targetStride;
      }
      sourceStride *= (int) source.getLength(axis);
      targetStride *= (int) target.getLength(axis);
    }
    runLength = contiguousSize;
    outerAxisCount = axisCount;
  }

  boolean isContiguous() {
    return outerAxisCount == 0;
  }

  /** Returns the selection as a view of {@code source}. It must be contiguous. */
  Slice sliceSource(Slice source) {
    return new Slice(source.array(), source.offset() + sourceStart, runLength);
  }

  void copySelection(Slice source, byte[] target) {
    copyAxis(
        Math.max(0, outerAxisCount - 1),
        source.array(),
        source.offset() + sourceStart,
        target,
        targetStart);
  }

  /** Sets each selected element of {@code target} to {@code value}. An empty value means zeros. */
  void fillSelection(Slice value, byte[] target) {
    if (value.length() == 0) {
      Arrays.fill(target, targetStart, targetStart + runLength, (byte) 0);
    } else {
      System.arraycopy(value.array(), value.offset(), target, targetStart, value.length());
      repeatPrefix(target, targetStart, value.length(), runLength);
    }
    Arrays.fill(sourceStrides, 0);
    copyAxis(Math.max(0, outerAxisCount - 1), target, targetStart, target, targetStart);
  }

  /** Fills {@code size} bytes from {@code start} with copies of their first {@code prefixSize}. */
  static void repeatPrefix(byte[] bytes, int start, int prefixSize, int size) {
    for (int filledSize = prefixSize; filledSize < size; filledSize *= 2) {
      System.arraycopy(
          bytes, start, bytes, start + filledSize, Math.min(filledSize, size - filledSize));
    }
  }

  private void copyAxis(
      int axis, byte[] source, int sourceOffset, byte[] target, int targetOffset) {
    int sourceStride = sourceStrides[axis];
    int targetStride = targetStrides[axis];
    for (int i = axisLengths[axis];
        i > 0;
        i--, sourceOffset += sourceStride, targetOffset += targetStride) {
      if (axis > 0) {
        copyAxis(axis - 1, source, sourceOffset, target, targetOffset);
      } else if (runLength == 8) {
        LittleEndian.putLong(target, targetOffset, LittleEndian.getLong(source, sourceOffset));
      } else if (runLength == 4) {
        LittleEndian.putInt(target, targetOffset, LittleEndian.getInt(source, sourceOffset));
      } else {
        System.arraycopy(source, sourceOffset, target, targetOffset, runLength);
      }
    }
  }
}
