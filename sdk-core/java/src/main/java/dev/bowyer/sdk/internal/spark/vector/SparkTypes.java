package dev.bowyer.sdk.internal.spark.vector;

import dev.bowyer.sdk.internal.columns.ColumnTypes;
import dev.bowyer.sdk.internal.read.TypeWidening;
import dev.bowyer.sdk.internal.spark.schema.UnsignedIntType;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;

/** Converts Arrow types to the Spark types that they are read as. */
public final class SparkTypes {
  private SparkTypes() {}

  /** Every column is nullable, as with all of Spark's file sources. */
  public static StructType convertSchema(Schema schema) {
    return new StructType(
        schema.getFields().stream().map(SparkTypes::convertField).toArray(StructField[]::new));
  }

  /** Like {@link #convertSchema}, but with {@link UnsignedIntType} for schema evolution. */
  public static StructType convertFileSchema(Schema schema) {
    return markUnsignedInts(convertSchema(schema), schema.getFields());
  }

  public static DataType convertType(Field field) {
    return ArrowUtils.fromArrowField(TypeWidening.widen(field)).asNullable();
  }

  private static StructType markUnsignedInts(StructType struct, List<Field> fields) {
    StructField[] marked = struct.fields().clone();
    Arrays.setAll(
        marked,
        i ->
            new StructField(
                marked[i].name(),
                markUnsignedInts(marked[i].dataType(), fields.get(i)),
                true,
                marked[i].metadata()));
    return new StructType(marked);
  }

  private static DataType markUnsignedInts(DataType type, Field field) {
    List<Field> children = field.getChildren();
    if (type instanceof StructType struct) {
      return markUnsignedInts(struct, children);
    } else if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(markUnsignedInts(array.elementType(), children.get(0)));
    } else if (type instanceof MapType map) {
      List<Field> entry = children.get(0).getChildren();
      return DataTypes.createMapType(
          markUnsignedInts(map.keyType(), entry.get(0)),
          markUnsignedInts(map.valueType(), entry.get(1)));
    }
    boolean isUint32 =
        field.getType().equals(new ArrowType.Int(32, false))
            || field.getMetadata().containsKey(ColumnTypes.UINT32_KEY);
    return isUint32 ? new UnsignedIntType() : type;
  }

  private static StructField convertField(Field field) {
    MetadataBuilder metadata = new MetadataBuilder();
    field.getMetadata().forEach(metadata::putString);
    metadata.remove(ColumnTypes.UINT32_KEY);
    return new StructField(field.getName(), convertType(field), true, metadata.build());
  }
}
