package dev.bowyer.sdk.internal.spark.vector;

import dev.bowyer.sdk.internal.spark.schema.FieldMatcher;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** A vector of one file, viewed without a copy as the table's wider or reordered type. */
final class EvolvedVector extends BorrowedVector {
  private final BorrowedVector source;
  private final DataType sourceType;

  /** A struct's fields in the table's order, an array's elements, or a map's keys and values. */
  private final ColumnVector[] children;

  EvolvedVector(FieldVector vector, DataType type) {
    super(vector, type);
    this.source = wrap(vector);
    this.sourceType = source.dataType();
    List<FieldVector> vectors = vector.getChildrenFromFields();
    if (type instanceof StructType struct) {
      int[] indices = FieldMatcher.matchFields(struct, (StructType) sourceType);
      children = new ColumnVector[indices.length];
      Arrays.setAll(
          children,
          i ->
              indices[i] == FieldMatcher.ABSENT
                  ? createNulls(struct.apply(i).dataType())
                  : wrap(vectors.get(indices[i]), struct.apply(i).dataType()));
    } else if (type instanceof ArrayType array) {
      children = new ColumnVector[] {wrap(vectors.get(0), array.elementType())};
    } else if (type instanceof MapType map) {
      List<FieldVector> entry = vectors.get(0).getChildrenFromFields();
      children =
          new ColumnVector[] {
            wrap(entry.get(0), map.keyType()), wrap(entry.get(1), map.valueType())
          };
    } else {
      children = new ColumnVector[0];
    }
  }

  @Override
  public @Nullable ValueVector get() {
    return null;
  }

  @Override
  public void bind(int rowCount) {
    source.bind(rowCount);
    int itemCount = rowCount > 0 && vector() instanceof ListVector ? getOffset(rowCount) : rowCount;
    for (ColumnVector child : children) {
      if (child instanceof BorrowedVector view) {
        view.bind(itemCount);
      }
    }
  }

  @Override
  public boolean isNullAt(int row) {
    return source.isNullAt(row);
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    if (sourceType instanceof BooleanType) {
      return source.getBoolean(row) ? 1 : 0;
    } else if (sourceType instanceof ByteType) {
      return source.getByte(row);
    } else if (sourceType instanceof ShortType) {
      return source.getShort(row);
    }
    return sourceType instanceof IntegerType ? source.getInt(row) : source.getLong(row);
  }

  @Override
  public float getFloat(int row) {
    return (float) getLong(row);
  }

  @Override
  public double getDouble(int row) {
    return sourceType instanceof FloatType ? source.getFloat(row) : (double) getLong(row);
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    BigDecimal value =
        sourceType instanceof DecimalType decimal
            ? source.getDecimal(row, decimal.precision(), decimal.scale()).toJavaBigDecimal()
            : BigDecimal.valueOf(getLong(row));
    return Decimal.apply(value, precision, scale);
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : new ColumnarArray(children[0], getOffset(row), getLength(row));
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public ColumnarMap getMap(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarMap(children[0], children[1], getOffset(row), getLength(row));
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  private int getOffset(int row) {
    return vector().getOffsetBuffer().getInt(4L * row);
  }

  private int getLength(int row) {
    return getOffset(row + 1) - getOffset(row);
  }
}
