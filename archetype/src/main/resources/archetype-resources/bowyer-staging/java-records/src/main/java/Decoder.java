package ${package};

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.Checksums;
import dev.bowyer.sdk.Column;
import dev.bowyer.sdk.Frame;
import dev.bowyer.sdk.RecordFormat;
import java.nio.ByteBuffer;

/**
 * Decodes sensor logs, which are a stream of records. Numbers are little-endian.
 *
 * <pre>
 * 2         the sync marker, B0 57
 * 1         the length of the body
 * 8         body: microseconds since 1970
 * 2         body: the device's number
 * 1         body: 1 if a value follows, or else 0
 * 8 or 0    body: the value, a double
 * the rest  body: the sensor's name, in UTF-8
 * 4         the CRC-32 of all the bytes before it
 * </pre>
 */
final class Decoder extends RecordFormat {
  private static final int HEADER_LENGTH = 3;
  private static final int CHECKSUM_LENGTH = 4;

  // The schema. A column that is not set in a row is null in that row.
  private final Column.OfLong time = timestampColumn("time", "When the reading was taken.");
  private final Column.OfInt device = intColumn("device", "The number of the device that took it.");
  private final Column.OfString sensor = stringColumn("sensor", "The name of the sensor.");
  private final Column.OfDouble value =
      doubleColumn("value", "What it measured, or null if it gave no value.");

  private final long offsetMicros;

  Decoder(long offsetSeconds) {
    super(HEADER_LENGTH + 255 + CHECKSUM_LENGTH);
    offsetMicros = offsetSeconds * 1_000_000;
  }

  @Override
  protected Frame frame(ByteBuffer bytes) {
    if (bytes.get(0) != (byte) 0xB0 || (bytes.limit() > 1 && bytes.get(1) != 0x57)) {
      return Frame.invalid("no sync marker");
    }
    int checksumOffset = HEADER_LENGTH + (bytes.limit() < HEADER_LENGTH ? 0 : Byte.toUnsignedInt(bytes.get(2)));
    if (bytes.limit() < checksumOffset + CHECKSUM_LENGTH) {
      return Frame.needMore();
    }
    return bytes.order(LITTLE_ENDIAN).getInt(checksumOffset) == Checksums.computeCrc32(bytes, 0, checksumOffset)
        ? Frame.verified(checksumOffset + CHECKSUM_LENGTH)
        : Frame.invalid("the checksum does not match");
  }

  @Override
  protected void decode(ByteBuffer record, long offset) {
    ByteBuffer body = record.order(LITTLE_ENDIAN).position(HEADER_LENGTH).limit(record.limit() - CHECKSUM_LENGTH);
    require(body.remaining() >= 11, "the body is too short");
    try {
      time.set(Math.addExact(body.getLong(), offsetMicros));
    } catch (ArithmeticException e) {
      throw new BadRecordException("the time is out of range");
    }
    device.set(Short.toUnsignedInt(body.getShort()));
    byte hasValue = body.get();
    require(hasValue == 0 || hasValue == 1, "the value flag is neither 0 nor 1");
    if (hasValue == 1) {
      require(body.remaining() >= Double.BYTES, "the body is too short");
      value.set(body.getDouble());
    }
    sensor.set(body, body.position(), body.remaining());
    if (hasValue == 0) {
      count(Source.MISSING_VALUES, 1);
    }
    endRow();
  }

  private static void require(boolean condition, String reason) {
    if (!condition) {
      throw new BadRecordException(reason);
    }
  }
}
