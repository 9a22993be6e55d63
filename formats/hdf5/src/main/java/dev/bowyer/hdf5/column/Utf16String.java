package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.SizeMath;

/** A string of {@code length} UTF-16 code units, which is one row of a MATLAB char matrix. */
public record Utf16String(long length, IntegerType unitType) implements Datatype {
  @Override
  public long size() {
    return SizeMath.multiply(length, unitType.size());
  }

  /** hdf5storage writes code points in 32 bits instead, so both are accepted. */
  String decodeValue(byte[] source, int offset) {
    StringBuilder string = new StringBuilder();
    for (int i = 0; i < length; i++) {
      int unit = (int) unitType.readLong(source, offset + i * (int) unitType.size());
      string.appendCodePoint(Character.isValidCodePoint(unit) ? unit : 0xfffd);
    }
    return string.toString();
  }

  @Override
  public String toString() {
    return "char(" + length + ")";
  }
}
