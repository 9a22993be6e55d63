package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.NumericType.IntegerType;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes the enumeration of FALSE and TRUE that h5py uses for a boolean. */
final class BooleanWriter extends ColumnWriter {
  private final IntegerType type;
  private final GrowableBuffer dataBuffer;

  BooleanWriter(ColumnWriterFactory factory, IntegerType type) {
    super(factory);
    this.type = type;
    dataBuffer = factory.createBuffer();
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    ByteBuffer output = dataBuffer.reserve((valueCount + count) / 8 + 1);
    int bits = output.get(valueCount / 8) & ((1 << (valueCount % 8)) - 1);
    int bitIndex = valueCount;
    for (int i = 0; i < count; i++) {
      bits |= (type.readLong(source, offset + i * stride) != 0 ? 1 : 0) << (bitIndex & 7);
      if ((++bitIndex & 7) == 0) {
        output.put(bitIndex / 8 - 1, (byte) bits);
        bits = 0;
      }
    }
    output.put(bitIndex / 8, (byte) bits);
  }

  @Override
  List<GrowableBuffer> getBuffers() {
    return List.of(dataBuffer);
  }
}
