package dev.bowyer.sdk.internal.spark.vector;

import dev.bowyer.sdk.internal.spark.schema.TypeEvolution;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow vector that Spark may read until it asks for the next batch. The task owns it.
 *
 * <p>It must not be an {@link ArrowColumnVector}. Newer Sparks keep those across batches, to pass
 * them around a Python UDF, and would then read a later batch's values or freed memory.
 *
 * <p>The Parquet writer shares no class with a connector, and gets the vector through {@link
 * Supplier}. Jars of different versions depend on that.
 */
public class BorrowedVector extends ColumnVector implements Supplier<@Nullable ValueVector> {
  private final ArrowColumnVector delegate;

  BorrowedVector(ValueVector vector) {
    this(vector, SparkTypes.convertType(vector.getField()));
  }

  BorrowedVector(ValueVector vector, DataType type) {
    super(type);
    delegate = new ArrowColumnVector(vector);
  }

  /** Wraps a vector, to be read in the fastest way that its type and content allow. */
  public static BorrowedVector wrap(ValueVector vector) {
    if (vector.getField().getDictionary() != null) {
      return new DictionaryVector(vector);
    }
    BorrowedVector pooled =
        vector instanceof VarCharVector strings
            ? PooledStringVector.wrapIfRepetitive(strings)
            : null;
    if (pooled != null) {
      return pooled;
    }
    return AddressVector.supports(vector) ? new AddressVector(vector) : new BorrowedVector(vector);
  }

  /** Wraps a vector whose type {@linkplain TypeEvolution#fits fits} {@code type}. */
  public static BorrowedVector wrap(FieldVector vector, DataType type) {
    return DataType.equalsIgnoreNullability(SparkTypes.convertType(vector.getField()), type)
        ? wrap(vector)
        : new EvolvedVector(vector, type);
  }

  /** Returns a column in which every row is null. */
  public static ColumnVector createNulls(DataType type) {
    ConstantColumnVector nulls = new ConstantColumnVector(Integer.MAX_VALUE, type);
    nulls.setNull();
    return nulls;
  }

  /** Returns the Arrow vector, or null if its values must be converted to the column's type. */
  @Override
  public @Nullable ValueVector get() {
    return vector();
  }

  final ValueVector vector() {
    return delegate.getValueVector();
  }

  /** Binds to the vector's current buffers, and validates them for {@code rowCount} rows. */
  public void bind(int rowCount) {
    OffsetValidator.validateRecursively((FieldVector) vector(), rowCount);
  }

  /** Does nothing: Spark closes each batch that it has read. */
  @Override
  public final void close() {}

  @Override
  public boolean hasNull() {
    return delegate.hasNull();
  }

  @Override
  public int numNulls() {
    return delegate.numNulls();
  }

  @Override
  public boolean isNullAt(int row) {
    return delegate.isNullAt(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return delegate.getBoolean(row);
  }

  @Override
  public byte getByte(int row) {
    return delegate.getByte(row);
  }

  @Override
  public short getShort(int row) {
    return delegate.getShort(row);
  }

  @Override
  public int getInt(int row) {
    return delegate.getInt(row);
  }

  @Override
  public long getLong(int row) {
    return delegate.getLong(row);
  }

  @Override
  public float getFloat(int row) {
    return delegate.getFloat(row);
  }

  @Override
  public double getDouble(int row) {
    return delegate.getDouble(row);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return delegate.getDecimal(row, precision, scale);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return delegate.getUTF8String(row);
  }

  @Override
  public byte[] getBinary(int row) {
    return delegate.getBinary(row);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return delegate.getArray(row);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return delegate.getMap(row);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return delegate.getChild(ordinal);
  }
}
