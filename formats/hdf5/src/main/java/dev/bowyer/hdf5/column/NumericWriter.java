package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.LittleEndian;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes integers and floating-point numbers. */
final class NumericWriter extends ColumnWriter {
  private final NumericType type;
  private final int width;

  /** Whether the stored representation equals that of Arrow, apart from the byte order. */
  private final boolean hasArrowLayout;

  private final GrowableBuffer dataBuffer;

  NumericWriter(ColumnWriterFactory factory, NumericType type) {
    super(factory);
    this.type = type;
    width = (int) ArrowTypes.getFixedSize(type);
    hasArrowLayout =
        width == type.size()
            && (type instanceof IntegerType integerType
                ? integerType.precision() == 8 * width
                : ((FloatType) type).isIeee());
    dataBuffer = factory.createBuffer();
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    ByteBuffer output = dataBuffer.reserve((long) (valueCount + count) * width);
    int outputOffset = valueCount * width;
    if (hasArrowLayout && stride == width && !type.bigEndian()) {
      output.put(outputOffset, source, offset, count * width);
    } else if (hasArrowLayout && width == 8) {
      gatherLongs(source, offset, stride, count, output, outputOffset);
    } else if (hasArrowLayout && width == 4) {
      gatherInts(source, offset, stride, count, output, outputOffset);
    } else if (hasArrowLayout && width == 2) {
      gatherShorts(source, offset, stride, count, output, outputOffset);
    } else if (hasArrowLayout) {
      gatherBytes(source, offset, stride, count, output, outputOffset);
    } else if (type instanceof IntegerType integerType) {
      convertIntegers(integerType, source, offset, stride, count, output, outputOffset);
    } else {
      convertFloats(source, offset, stride, count, output, outputOffset);
    }
  }

  private void gatherLongs(
      byte[] source, int offset, int stride, int count, ByteBuffer output, int outputOffset) {
    boolean swapBytes = type.bigEndian();
    for (int i = 0; i < count; i++) {
      long bits = LittleEndian.getLong(source, offset + i * stride);
      output.putLong(outputOffset + 8 * i, swapBytes ? Long.reverseBytes(bits) : bits);
    }
  }

  private void gatherInts(
      byte[] source, int offset, int stride, int count, ByteBuffer output, int outputOffset) {
    boolean swapBytes = type.bigEndian();
    for (int i = 0; i < count; i++) {
      int bits = LittleEndian.getInt(source, offset + i * stride);
      output.putInt(outputOffset + 4 * i, swapBytes ? Integer.reverseBytes(bits) : bits);
    }
  }

  private void gatherShorts(
      byte[] source, int offset, int stride, int count, ByteBuffer output, int outputOffset) {
    boolean swapBytes = type.bigEndian();
    for (int i = 0; i < count; i++) {
      short bits = LittleEndian.getShort(source, offset + i * stride);
      output.putShort(outputOffset + 2 * i, swapBytes ? Short.reverseBytes(bits) : bits);
    }
  }

  private static void gatherBytes(
      byte[] source, int offset, int stride, int count, ByteBuffer output, int outputOffset) {
    for (int i = 0; i < count; i++) {
      output.put(outputOffset + i, source[offset + i * stride]);
    }
  }

  /** Has one loop for each width, so that the JIT compiler specializes each loop. */
  private void convertIntegers(
      IntegerType integerType,
      byte[] source,
      int offset,
      int stride,
      int count,
      ByteBuffer output,
      int outputOffset) {
    switch (width) {
      case 1 -> {
        for (int i = 0; i < count; i++) {
          output.put(outputOffset + i, (byte) integerType.readLong(source, offset + i * stride));
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          output.putShort(
              outputOffset + 2 * i, (short) integerType.readLong(source, offset + i * stride));
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          output.putInt(
              outputOffset + 4 * i, (int) integerType.readLong(source, offset + i * stride));
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          // Zeroes the high half of a decimal. For a bigint, the next line overwrites it.
          output.putLong(outputOffset + width * (i + 1) - 8, 0);
          output.putLong(
              outputOffset + width * i, integerType.readLong(source, offset + i * stride));
        }
      }
    }
  }

  private void convertFloats(
      byte[] source, int offset, int stride, int count, ByteBuffer output, int outputOffset) {
    for (int i = 0; i < count; i++) {
      double value = type.readDouble(source, offset + i * stride);
      if (width == 4) {
        output.putFloat(outputOffset + 4 * i, (float) value);
      } else {
        output.putDouble(outputOffset + 8 * i, value);
      }
    }
  }

  @Override
  List<GrowableBuffer> getBuffers() {
    return List.of(dataBuffer);
  }
}
