package dev.bowyer.sdk;

import java.util.List;
import java.util.OptionalInt;

/**
 * The type of a column or of a nested value. {@link ValueWriter} lists the method that writes each.
 *
 * <p>A table has at most 65,536 columns and nested fields, in at most 32 levels.
 */
public sealed interface ColumnType {
  /**
   * Returns the type of a {@code decimal} with 1 to 38 digits, {@code scale} of them fractional.
   */
  static ColumnType decimalOf(int precision, int scale) {
    return new DecimalType(precision, scale);
  }

  /** Returns the type of a {@code string} that is written as an index into {@code labels}. */
  static ColumnType enumOf(List<String> labels) {
    return new EnumType(labels);
  }

  /** Returns the type of an {@code array} of any length. */
  static ColumnType arrayOf(ColumnType element) {
    return new ArrayType(element, OptionalInt.empty());
  }

  /** Returns the type of an {@code array} of exactly {@code length} elements. */
  static ColumnType arrayOf(ColumnType element, int length) {
    return new ArrayType(element, OptionalInt.of(length));
  }

  /** Returns the type of a {@code struct}. */
  static ColumnType structOf(List<Field> fields) {
    return new StructType(fields);
  }

  /** Returns the type of a {@code map}. The keys of one map must be distinct, and not null. */
  static ColumnType mapOf(ColumnType key, ColumnType value) {
    return new MapType(key, value);
  }

  /** Returns a column or a struct's field of this type, without a comment. */
  default Field toField(String name) {
    return new Field(name, this, "");
  }

  /**
   * A column of a table, or a field of a struct. Its values may be null.
   *
   * @param name its name
   * @param type its type
   * @param comment its description, or empty
   */
  record Field(String name, ColumnType type, String comment) {}

  /** The types without parameters. An unsigned integer is read as the next wider Spark type. */
  enum Scalar implements ColumnType {
    /** {@code boolean}. */
    BOOLEAN,
    /** {@code tinyint}. */
    INT8,
    /** {@code smallint}. */
    INT16,
    /** {@code int}. */
    INT32,
    /** {@code bigint}. */
    INT64,
    /** {@code smallint}, from 0 to 255. */
    UINT8,
    /** {@code int}, from 0 to 65,535. */
    UINT16,
    /** {@code bigint}, from 0 to 4,294,967,295. */
    UINT32,
    /** {@code decimal(20,0)}, written as the bits of an unsigned {@code long}. */
    UINT64,
    /** {@code float}. */
    FLOAT32,
    /** {@code double}. */
    FLOAT64,
    /** {@code date}, written in days since 1970-01-01. */
    DATE,
    /** {@code timestamp}, written in microseconds since 1970-01-01T00:00:00Z. */
    TIMESTAMP,
    /** {@code string}. */
    STRING,
    /** {@code binary}. */
    BINARY
  }

  /**
   * See {@link #decimalOf}.
   *
   * @param precision the number of digits
   * @param scale the number of fractional digits
   */
  record DecimalType(int precision, int scale) implements ColumnType {
    /** Validates the parameters. */
    public DecimalType {
      if (precision < 1 || precision > 38 || scale < 0 || scale > precision) {
        throw new IllegalArgumentException(
            "Invalid decimal type: precision %s, scale %s. Expected a precision of 1 to 38, and a scale of 0 to the precision."
                .formatted(precision, scale));
      }
    }
  }

  /**
   * See {@link #enumOf}.
   *
   * @param labels the string for each index
   */
  record EnumType(List<String> labels) implements ColumnType {
    /** Copies the labels. */
    public EnumType {
      labels = List.copyOf(labels);
    }
  }

  /**
   * See {@link #arrayOf}.
   *
   * @param element the type of the elements
   * @param length the length of every value, if it is fixed
   */
  record ArrayType(ColumnType element, OptionalInt length) implements ColumnType {
    /** Validates the length. */
    public ArrayType {
      if (length.orElse(0) < 0) {
        throw new IllegalArgumentException(
            "Invalid array length: " + length.getAsInt() + ". Expected at least 0.");
      }
    }
  }

  /**
   * See {@link #structOf}.
   *
   * @param fields the fields, in order
   */
  record StructType(List<Field> fields) implements ColumnType {
    /** Copies the fields. */
    public StructType {
      fields = List.copyOf(fields);
    }
  }

  /**
   * See {@link #mapOf}.
   *
   * @param key the type of the keys
   * @param value the type of the values
   */
  record MapType(ColumnType key, ColumnType value) implements ColumnType {}
}
