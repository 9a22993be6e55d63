package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Slice;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes every type that maps to a Spark string or binary. */
class BinaryWriter extends VariableLengthWriter {
  /** Returns the bytes of the value stored at an offset, or null for a null value. */
  interface ValueDecoder {
    @Nullable Slice decodeValue(byte[] source, int offset);
  }

  private final ValueDecoder decoder;
  private final boolean indirect;
  final GrowableBuffer dataBuffer;

  BinaryWriter(ColumnWriterFactory factory, boolean indirect, ValueDecoder decoder) {
    super(factory);
    this.decoder = decoder;
    this.indirect = indirect;
    dataBuffer = factory.createBuffer();
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    writeDecodedValues(decoder, source, offset, stride, count);
  }

  final void writeDecodedValues(
      ValueDecoder decoder, byte[] source, int offset, int stride, int count) {
    ByteBuffer endOffsets = reserveEndOffsets(count);
    int end = getLastEndOffset();
    for (int i = 0; i < count; i++) {
      Slice value = decoder.decodeValue(source, offset + i * stride);
      if (value == null) {
        nulls.set(valueCount + i);
      } else {
        dataBuffer
            .reserve((long) end + value.length())
            .put(end, value.array(), value.offset(), value.length());
        end += value.length();
      }
      endOffsets.putInt(4 * i, end);
    }
  }

  @Override
  public boolean needsMeasuring() {
    return indirect;
  }

  @Override
  public long measureIndirectSize(byte[] source, int offset, long limit) {
    Slice value = indirect ? decoder.decodeValue(source, offset) : null;
    return value == null ? 0 : value.length();
  }

  @Override
  List<GrowableBuffer> getBuffers() {
    return List.of(offsetBuffer, dataBuffer);
  }
}
