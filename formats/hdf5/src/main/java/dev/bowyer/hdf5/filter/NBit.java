package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.checkChunkSize;
import static dev.bowyer.hdf5.filter.FilterErrors.checkPositive;
import static dev.bowyer.hdf5.filter.FilterErrors.checkRange;
import static dev.bowyer.hdf5.filter.FilterErrors.createError;

import dev.bowyer.hdf5.file.FilterSpec;
import dev.bowyer.hdf5.file.Slice;
import java.util.Arrays;

/** The filter that omits the padding bits of each number. Its parameters describe the datatype. */
final class NBit {
  private static final int ATOMIC_CLASS = 1;
  private static final int ARRAY_CLASS = 2;
  private static final int COMPOUND_CLASS = 3;
  private static final int VERBATIM_CLASS = 4;
  private static final int ROOT_TYPE_INDEX = 3;
  private static final int MAX_DEPTH = 32;

  private final int[] parameters;
  private final BitReader input;
  private final byte[] output;

  private NBit(int[] parameters, BitReader input, byte[] output) {
    this.parameters = parameters;
    this.input = input;
    this.output = output;
  }

  static Slice decodeChunk(FilterSpec spec, Slice input, ScratchBuffer target, int chunkSize) {
    boolean hasFullPrecision = spec.getParameter(1) != 0;
    if (hasFullPrecision) {
      return input;
    }
    int elementSize =
        checkPositive("element size parameter", spec.getParameter(ROOT_TYPE_INDEX + 1));
    checkChunkSize(spec.getParameter(2), elementSize, chunkSize);
    byte[] output = target.reserve(chunkSize);
    Arrays.fill(output, 0, chunkSize, (byte) 0);
    NBit decoder =
        new NBit(
            spec.parameters().stream().mapToInt(Integer::intValue).toArray(),
            new BitReader(input.asByteBuffer()),
            output);
    for (int offset = 0; offset < chunkSize; offset += elementSize) {
      decoder.unpackValue(ROOT_TYPE_INDEX, offset, 0);
    }
    return new Slice(output, 0, chunkSize);
  }

  /**
   * Unpacks one value whose type description starts at parameter {@code typeIndex}, and returns the
   * index of the parameter after that description.
   */
  private int unpackValue(int typeIndex, int offset, int depth) {
    int size = checkPositive("type size parameter", parameters[typeIndex + 1]);
    checkRange("type nesting depth", depth, 0, MAX_DEPTH);
    int nextIndex = typeIndex + 2;
    switch (parameters[typeIndex]) {
      case ATOMIC_CLASS -> {
        unpackNumber(
            offset,
            size,
            parameters[nextIndex] == 1,
            parameters[nextIndex + 1],
            parameters[nextIndex + 2]);
        nextIndex += 3;
      }
      case VERBATIM_CLASS -> {
        for (int i = 0; i < size; i++) {
          output[offset + i] = (byte) input.readBits(8);
        }
      }
      case ARRAY_CLASS -> {
        int elementSize = checkPositive("array element size parameter", parameters[typeIndex + 3]);
        int length = checkPositive("array length", size / elementSize);
        for (int i = 0; i < length; i++) {
          nextIndex = unpackValue(typeIndex + 2, offset + i * elementSize, depth + 1);
        }
      }
      case COMPOUND_CLASS -> {
        int memberCount = checkPositive("member count parameter", parameters[nextIndex++]);
        for (int i = 0; i < memberCount; i++) {
          nextIndex = unpackValue(nextIndex + 1, offset + parameters[nextIndex], depth + 1);
        }
      }
      default -> throw createError("type class parameter", parameters[typeIndex], "1 to 4");
    }
    return nextIndex;
  }

  private void unpackNumber(int offset, int size, boolean bigEndian, int precision, int bitOffset) {
    if (size > 8 || precision < 1 || bitOffset < 0 || precision > 8 * size - bitOffset) {
      throw createError(
          "number parameters",
          "%d bits at bit %d of %d bytes".formatted(precision, bitOffset, size),
          "a non-empty field within at most 8 bytes");
    }
    long value = input.readBits(precision) << bitOffset;
    for (int i = 0; i < size; i++) {
      output[offset + (bigEndian ? size - 1 - i : i)] = (byte) (value >>> (8 * i));
    }
  }
}
