package dev.bowyer.examples.dataflash.parser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** A field at {@code offset} in the little-endian body of a message. */
public record Field(String name, FieldType type, int offset) {
  /** Returns the stored integer. For {@link FieldType#UINT64}, these are its bits. */
  public long readInteger(ByteBuffer body) {
    return switch (type) {
      case INT8 -> body.get(offset);
      case UINT8 -> Byte.toUnsignedLong(body.get(offset));
      case INT16, CENTI_INT16 -> body.getShort(offset);
      case UINT16, CENTI_UINT16 -> Short.toUnsignedLong(body.getShort(offset));
      case INT32, CENTI_INT32, DEGREES -> body.getInt(offset);
      case UINT32, CENTI_UINT32 -> Integer.toUnsignedLong(body.getInt(offset));
      default -> body.getLong(offset);
    };
  }

  public float readFloat(ByteBuffer body) {
    return type == FieldType.FLOAT16 ? widenHalf(body.getShort(offset)) : body.getFloat(offset);
  }

  /** Returns a double, or a scaled integer in whole units. */
  public double readDouble(ByteBuffer body) {
    return switch (type) {
      case FLOAT64 -> body.getDouble(offset);
      case DEGREES -> (double) readInteger(body) / 1e7;
      default -> (double) readInteger(body) / 100;
    };
  }

  /** Returns the text up to the first NUL: as UTF-8 if it is valid, and otherwise as Latin-1. */
  public String readText(ByteBuffer body) {
    int length = 0;
    while (length < type.getSize() && body.get(offset + length) != 0) {
      length++;
    }
    try {
      return UTF_8.newDecoder().decode(body.slice(offset, length)).toString();
    } catch (CharacterCodingException e) {
      return ISO_8859_1.decode(body.slice(offset, length)).toString();
    }
  }

  public short readElement(ByteBuffer body, int index) {
    return body.getShort(offset + index * Short.BYTES);
  }

  /** Converts IEEE 754 binary16. The jar runs on Java 17, which lacks Float.float16ToFloat. */
  private static float widenHalf(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1F -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (0x400 | fraction), exponent - 25);
        };
    return bits < 0 ? -magnitude : magnitude;
  }
}
