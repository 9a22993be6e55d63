package dev.bowyer.sdk.internal.spark.function;

import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.internal.jni.NativeFunction;
import dev.bowyer.sdk.internal.jni.NativeFunction.Argument;
import dev.bowyer.sdk.internal.jni.NativeFunction.InputField;
import dev.bowyer.sdk.internal.jni.NativeFunction.ScalarType;
import dev.bowyer.sdk.internal.jni.NativeLibrary;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Evaluates a {@link StructFunction}, with one native call for each struct. */
final class StructEvaluator implements BoundFunction.Evaluator {
  private final StructField[] fields;
  private final NativeFunction function;
  private final Argument[] arguments;

  StructEvaluator(NativeLibrary library, Options options, StructType structType) {
    this.fields = structType.fields();
    List<InputField> inputFields = Stream.of(fields).map(StructEvaluator::describeField).toList();
    this.function = library.openFunction(options, inputFields, UTF8String::fromBytes);
    this.arguments = function.getArguments().toArray(Argument[]::new);
  }

  /** Returns the fields that the function reads. */
  List<StructField> getBoundFields() {
    return Stream.of(arguments).map(argument -> fields[argument.fieldIndex()]).distinct().toList();
  }

  @Override
  public @Nullable ArrayData evaluate(Object struct) {
    for (Argument argument : arguments) {
      int index = argument.fieldIndex();
      appendArgument(((InternalRow) struct).get(index, fields[index].dataType()), argument);
    }
    int rowCount = function.call();
    if (rowCount < 0) {
      return null;
    }
    Object[] rows = new Object[rowCount];
    for (int i = 0; i < rowCount; i++) {
      rows[i] = new GenericInternalRow(function.readRow());
    }
    return new GenericArrayData(rows);
  }

  @Override
  public void close() {
    function.close();
  }

  private void appendArgument(@Nullable Object value, Argument argument) {
    if (value == null) {
      function.appendNull();
      return;
    }
    switch (argument.scalarType()) {
      case BOOLEAN -> function.appendBoolean((Boolean) value);
      case INT32 -> function.appendInt32((Integer) value);
      case INT64 -> function.appendInt64(((Number) value).longValue());
      case FLOAT64 -> function.appendFloat64((Double) value);
      case TEXT -> function.appendText(((UTF8String) value).getBytes());
    }
  }

  private static InputField describeField(StructField field) {
    return new InputField(
        field.name(), field.dataType().simpleString(), listTypes(field.dataType()));
  }

  /** Returns the scalar types to which a field can be converted, in order of preference. */
  private static List<ScalarType> listTypes(DataType type) {
    if (type instanceof NullType) {
      return List.of(ScalarType.values());
    } else if (type instanceof BooleanType) {
      return List.of(ScalarType.BOOLEAN);
    } else if (type instanceof IntegerType) {
      return List.of(ScalarType.INT32, ScalarType.INT64);
    } else if (type instanceof LongType || type instanceof ShortType || type instanceof ByteType) {
      return List.of(ScalarType.INT64);
    } else if (type instanceof DoubleType) {
      return List.of(ScalarType.FLOAT64);
    }
    return type instanceof StringType ? List.of(ScalarType.TEXT) : List.of();
  }
}
