package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Utf8Repairer;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Writes stored strings as valid UTF-8, which Spark assumes and Arrow's readers require. */
final class RepairingStringWriter extends BinaryWriter {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final ValueDecoder repairingDecoder;

  /** Strings are validated one at a time only after the first that is not ASCII. */
  private boolean isAscii = true;

  RepairingStringWriter(ColumnWriterFactory factory, boolean indirect, ValueDecoder decoder) {
    super(factory, indirect, decoder);
    Utf8Repairer repairer = new Utf8Repairer();
    repairingDecoder =
        (source, offset) ->
            repairer.repairString(Objects.requireNonNull(decoder.decodeValue(source, offset)));
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    if (isAscii) {
      super.writeValues(source, offset, stride, count);
      int end = offsetBuffer.reserve(4).getInt(4 * (valueCount + count));
      isAscii = containsOnlyAscii(dataBuffer.reserve(end), getLastEndOffset(), end);
    }
    if (!isAscii) {
      writeDecodedValues(repairingDecoder, source, offset, stride, count);
    }
  }

  private static boolean containsOnlyAscii(ByteBuffer bytes, int start, int end) {
    long bits = 0;
    int offset = start;
    for (; offset <= end - 8; offset += 8) {
      bits |= bytes.getLong(offset);
    }
    for (; offset < end; offset++) {
      bits |= bytes.get(offset);
    }
    return (bits & HIGH_BITS) == 0;
  }
}
