package dev.bowyer.sdk.internal.spark.function;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.jni.NativeFunction;
import dev.bowyer.sdk.internal.jni.NativeLibrary;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/**
 * {@code name(struct [, options])}, which calls a Rust format's {@code Function}.
 *
 * @param source the class whose jar has the library
 */
public record StructFunction(String name, Class<?> source, String format) implements SqlFunction {
  /**
   * One validated call.
   *
   * @param fields the fields that the function reads, or none if the argument is {@code NULL}
   */
  record Call(
      Class<?> source,
      String format,
      ResolvedOptions options,
      StructType fields,
      StructType rowType)
      implements BoundFunction {
    /** Keeps only {@link #fields}, so that Spark prunes the other columns of {@code struct(*)}. */
    @Override
    public Expression rewriteArgument(Expression argument) {
      if (!(argument.dataType() instanceof StructType type)) {
        return argument;
      }
      List<Expression> namesAndValues = new ArrayList<>();
      for (String field : fields.fieldNames()) {
        int index = type.fieldIndex(field);
        namesAndValues.add(new Literal(UTF8String.fromString(field), DataTypes.StringType));
        namesAndValues.add(
            argument instanceof CreateNamedStruct struct
                ? struct.valExprs().apply(index)
                : new GetStructField(argument, index, Option.empty()));
      }
      return new CreateNamedStruct(asScala(namesAndValues).toList());
    }

    @Override
    public Evaluator createEvaluator() {
      return new StructEvaluator(NativeLibrary.of(source, format), options.options(), fields);
    }
  }

  @Override
  public String usage() {
    return "_FUNC_(struct, options) - Decodes stored values of the format %s, which are found by field name, and returns an array of rows."
        .formatted(format);
  }

  @Override
  public BoundFunction bind(DataType argumentType, FunctionOptions given) {
    if (!(argumentType instanceof StructType || argumentType instanceof NullType)) {
      throw new IllegalArgumentException(
          "The first argument of %s has the type %s. Expected a STRUCT. Wrap the columns in struct(...)."
              .formatted(name, argumentType.sql()));
    }
    NativeLibrary library = NativeLibrary.of(source, format);
    ResolvedOptions options = given.resolve(library.getFunctionOptions(), List.of());
    List<StructField> fields = List.of();
    if (argumentType instanceof StructType struct) {
      try (StructEvaluator evaluator = new StructEvaluator(library, options.options(), struct)) {
        fields = evaluator.getBoundFields();
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("Cannot call %s. %s".formatted(name, e.getMessage()), e);
      }
    }
    List<StructField> columns =
        library.getFunctionColumns().stream().map(StructFunction::convertColumn).toList();
    return new Call(
        source,
        format,
        options,
        DataTypes.createStructType(fields),
        DataTypes.createStructType(columns));
  }

  private static StructField convertColumn(NativeFunction.Column column) {
    DataType type =
        switch (column.scalarType()) {
          case BOOLEAN -> DataTypes.BooleanType;
          case INT32 -> DataTypes.IntegerType;
          case INT64 -> DataTypes.LongType;
          case FLOAT64 -> DataTypes.DoubleType;
          case TEXT -> DataTypes.StringType;
        };
    return DataTypes.createStructField(column.name(), type, true);
  }
}
