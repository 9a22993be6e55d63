package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.cf.ConvertedType;
import dev.bowyer.hdf5.cf.NumberConverter;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.sdk.BadFileException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Writes numbers that are masked, unpacked, decoded as times or widened. */
final class ConvertingWriter extends ColumnWriter {
  private final ConvertedType type;
  private final NumberConverter converter;
  private final int width;
  private final GrowableBuffer dataBuffer;
  private boolean hasFailed;

  ConvertingWriter(ColumnWriterFactory factory, ConvertedType type) {
    super(factory);
    this.type = type;
    converter = new NumberConverter(type);
    width = (int) ArrowTypes.getFixedSize(type);
    dataBuffer = factory.createBuffer();
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    ByteBuffer output = dataBuffer.reserve((long) (valueCount + count) * width);
    for (int start = 0; start < count; start += NumberConverter.BLOCK_LENGTH) {
      int length = Math.min(count - start, NumberConverter.BLOCK_LENGTH);
      int firstIndex = valueCount + start;
      try {
        if (stride != 0) {
          converter.convertBlock(
              source, offset + start * stride, stride, length, nulls, firstIndex);
        } else if (start == 0) {
          convertRepeatedValue(source, offset, count);
        }
      } catch (BadFileException e) {
        hasFailed = true;
        throw e;
      }
      if (type.outputType() instanceof FloatType) {
        writeReals(converter.reals, length, output, firstIndex * width);
      } else {
        writeIntegers(converter.integers, length, output, firstIndex * width);
      }
    }
  }

  /** Fills the converter's block with one value, such as a scalar or the time of a grid. */
  private void convertRepeatedValue(byte[] source, int offset, int count) {
    converter.convertBlock(source, offset, 0, 1, nulls, valueCount);
    nulls.set(valueCount, valueCount + count, nulls.get(valueCount));
    Arrays.fill(converter.integers, converter.integers[0]);
    Arrays.fill(converter.reals, converter.reals[0]);
  }

  private void writeReals(double[] values, int count, ByteBuffer output, int offset) {
    if (width == 4) {
      for (int i = 0; i < count; i++) {
        output.putFloat(offset + 4 * i, (float) values[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        output.putDouble(offset + 8 * i, values[i]);
      }
    }
  }

  private void writeIntegers(long[] values, int count, ByteBuffer output, int offset) {
    switch (width) {
      case 1 -> {
        for (int i = 0; i < count; i++) {
          output.put(offset + i, (byte) values[i]);
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          output.putShort(offset + 2 * i, (short) values[i]);
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          output.putInt(offset + 4 * i, (int) values[i]);
        }
      }
      case 8 -> {
        for (int i = 0; i < count; i++) {
          output.putLong(offset + 8 * i, values[i]);
        }
      }
      default -> {
        boolean isSigned = ((IntegerType) type.storedType()).signed();
        for (int i = 0; i < count; i++) {
          output.putLong(offset + 16 * i, values[i]);
          output.putLong(offset + 16 * i + 8, isSigned ? values[i] >> 63 : 0);
        }
      }
    }
  }

  /** A conversion rarely fails, so values are checked one at a time only after a failure. */
  @Override
  public boolean needsMeasuring() {
    return hasFailed;
  }

  @Override
  public long measureIndirectSize(byte[] source, int offset, long limit) {
    converter.convertBlock(source, offset, 0, 1, new BitSet(), 0);
    return 0;
  }

  @Override
  List<GrowableBuffer> getBuffers() {
    return List.of(dataBuffer);
  }
}
