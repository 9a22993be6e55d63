package dev.bowyer.sdk.internal.spark.aggregate;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The filters and partial aggregates that a task computes one column at a time, instead of Spark's
 * loop over rows. Spark then combines the partial results, of which a group may have several.
 *
 * @param input the columns to read
 * @param filters the conditions that a row must meet, bound to {@code input}
 * @param groupColumns indices into {@code input}
 */
public record PushedAggregation(
    StructType input,
    List<Expression> filters,
    List<Integer> groupColumns,
    List<AggregateCall> calls)
    implements Serializable {

  public enum Kind {
    COUNT,
    MIN,
    MAX,
    /** The exact sum of integers or intervals. */
    SUM,
    /** The sum of numbers that are cast to doubles. */
    DOUBLE_SUM
  }

  /** An aggregate of the input column with this index or, for {@code ALL_ROWS}, of the rows. */
  public record AggregateCall(Kind kind, int column) implements Serializable {
    static final int ALL_ROWS = -1;

    StructField createField(StructType input) {
      if (column == ALL_ROWS) {
        return DataTypes.createStructField("count(*)", DataTypes.LongType, true);
      }
      StructField argument = input.apply(column);
      DataType type =
          switch (kind) {
            case COUNT -> DataTypes.LongType;
            case MIN, MAX -> argument.dataType();
            case SUM ->
                argument.dataType() instanceof IntegralType
                    ? DataTypes.LongType
                    : argument.dataType();
            case DOUBLE_SUM -> DataTypes.DoubleType;
          };
      String function = kind == Kind.DOUBLE_SUM ? "sum" : kind.name().toLowerCase(Locale.ROOT);
      return DataTypes.createStructField(function + "(" + argument.name() + ")", type, true);
    }
  }

  /** Returns the columns of a task's result: the keys, then the calls. */
  public StructType output() {
    return new StructType(
        Stream.concat(
                groupColumns.stream().map(column -> input.apply((int) column)),
                calls.stream().map(call -> call.createField(input)))
            .toArray(StructField[]::new));
  }

  /** Returns the text for {@code explain()}. */
  @Override
  public String toString() {
    String columns = List.of(output().fieldNames()).toString();
    return filters.isEmpty()
        ? columns
        : columns + " WHERE " + filters.stream().map(this::unbindColumns).toList();
  }

  private Expression unbindColumns(Expression expression) {
    return expression instanceof BoundReference column
        ? new PrettyAttribute(input.apply(column.ordinal()).name(), column.dataType())
        : expression.mapChildren(this::unbindColumns);
  }
}
