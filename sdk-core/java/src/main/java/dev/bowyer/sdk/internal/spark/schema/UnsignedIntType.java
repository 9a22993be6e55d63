package dev.bowyer.sdk.internal.spark.schema;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * An unsigned 32-bit integer in the schema of a file, or its merge with signed integers of up to 32
 * bits. Spark reads it as a {@code bigint}, but unlike a {@code bigint} it also fits a {@code
 * double}. It is never part of a table's schema.
 */
public final class UnsignedIntType extends DataType implements Serializable {
  private static final long serialVersionUID = 1;

  /** Replaces this type with {@code bigint} at every depth. */
  public static StructType erase(StructType struct) {
    return new StructType(
        Arrays.stream(struct.fields())
            .map(field ->
                new StructField(
                    field.name(), erase(field.dataType()), field.nullable(), field.metadata()))
            .toArray(StructField[]::new));
  }

  private static DataType erase(DataType type) {
    if (type instanceof StructType struct) {
      return erase(struct);
    } else if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(erase(array.elementType()));
    } else if (type instanceof MapType map) {
      return DataTypes.createMapType(erase(map.keyType()), erase(map.valueType()));
    }
    return type instanceof UnsignedIntType ? DataTypes.LongType : type;
  }

  @Override
  public int defaultSize() {
    return Long.BYTES;
  }

  @Override
  public DataType asNullable() {
    return this;
  }

  @Override
  public String sql() {
    return DataTypes.LongType.sql();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnsignedIntType;
  }

  @Override
  public int hashCode() {
    return Integer.SIZE;
  }
}
