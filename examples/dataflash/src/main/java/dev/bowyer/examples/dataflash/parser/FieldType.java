package dev.bowyer.examples.dataflash.parser;

import java.util.Arrays;
import java.util.Optional;

/** The type of a field. Numbers are little-endian. */
public enum FieldType {
  /** {@code M} is a flight mode. */
  INT8("bM", 1, Kind.INTEGER),
  UINT8("B", 1, Kind.INTEGER),
  INT16("h", 2, Kind.INTEGER),
  UINT16("H", 2, Kind.INTEGER),
  INT32("i", 4, Kind.INTEGER),
  UINT32("I", 4, Kind.INTEGER),
  INT64("q", 8, Kind.INTEGER),
  UINT64("Q", 8, Kind.INTEGER),
  FLOAT16("g", 2, Kind.FLOAT),
  FLOAT32("f", 4, Kind.FLOAT),
  FLOAT64("d", 8, Kind.DOUBLE),
  /** This type and the next three are integers that count hundredths. */
  CENTI_INT16("c", 2, Kind.DOUBLE),
  CENTI_UINT16("C", 2, Kind.DOUBLE),
  CENTI_INT32("e", 4, Kind.DOUBLE),
  CENTI_UINT32("E", 4, Kind.DOUBLE),
  /** A latitude or longitude, as a signed integer in units of 1e-7 degrees. */
  DEGREES("L", 4, Kind.DOUBLE),
  CHAR4("n", 4, Kind.TEXT),
  CHAR16("N", 16, Kind.TEXT),
  CHAR64("Z", 64, Kind.TEXT),
  /** {@code Z} in the message {@code FILE}, where it holds part of a file and not text. */
  BYTES64("", 64, Kind.BYTES),
  INT16_ARRAY("a", 64, Kind.ARRAY);

  /** The number of elements of {@link #INT16_ARRAY}. */
  public static final int ARRAY_LENGTH = 32;

  /** Determines the method of {@link Field} that reads a value. */
  public enum Kind {
    INTEGER,
    FLOAT,
    DOUBLE,
    TEXT,
    BYTES,
    ARRAY
  }

  private final String codes;
  private final int size;
  private final Kind kind;

  FieldType(String codes, int size, Kind kind) {
    this.codes = codes;
    this.size = size;
    this.kind = kind;
  }

  /** Returns the type for a character of a definition's format string. */
  static Optional<FieldType> findByCode(char code) {
    return Arrays.stream(values()).filter(type -> type.codes.indexOf(code) >= 0).findFirst();
  }

  /** Returns the size in bytes. */
  public int getSize() {
    return size;
  }

  public Kind getKind() {
    return kind;
  }
}
