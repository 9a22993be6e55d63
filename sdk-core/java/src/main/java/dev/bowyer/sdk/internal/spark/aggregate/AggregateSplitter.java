package dev.bowyer.sdk.internal.spark.aggregate;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.AggregateCall;
import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;

/** Splits an aggregate into what the tasks compute, and Spark's combination of their results. */
public final class AggregateSplitter {
  /** Wider keys, such as times, are seldom repeated enough to gain from push-down. */
  private static final Set<DataType> KEY_TYPES =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.DateType,
          DataTypes.StringType);

  /**
   * The two parts of an aggregate.
   *
   * @param scanOutput the attributes of the output of {@code pushed}. The keys keep their ids.
   * @param results the aggregate's result expressions, in terms of {@code scanOutput}
   */
  public record Split(
      PushedAggregation pushed, List<Attribute> scanOutput, List<NamedExpression> results) {}

  private final ScanInput input;
  private final Map<AggregateCall, Attribute> partialResults = new LinkedHashMap<>();

  private AggregateSplitter(ScanInput input) {
    this.input = input;
  }

  /**
   * Splits {@code aggregate}, whose child is {@code input}.
   *
   * @throws UnsupportedAggregateException if any part cannot be computed exactly as Spark does
   */
  public static Split splitAggregate(Aggregate aggregate, ScanInput input) {
    AggregateSplitter splitter = new AggregateSplitter(input);
    List<Attribute> scanOutput = new ArrayList<>();
    List<Integer> groupColumns = new ArrayList<>();
    for (Expression key : asJava(aggregate.groupingExpressions())) {
      groupColumns.add(input.getOrdinal(key));
      if (!KEY_TYPES.contains(key.dataType())) {
        throw new UnsupportedAggregateException(
            "the grouping column %s has the type %s".formatted(key, key.dataType().sql()));
      }
      scanOutput.add((Attribute) key);
    }
    List<NamedExpression> results =
        asJava(aggregate.aggregateExpressions()).stream()
            .map(result -> (NamedExpression) splitter.rewriteResult((Expression) result))
            .toList();
    scanOutput.addAll(splitter.partialResults.values());
    PushedAggregation pushed =
        new PushedAggregation(
            input.schema(),
            input.bindFilters(),
            groupColumns,
            List.copyOf(splitter.partialResults.keySet()));
    return new Split(pushed, scanOutput, results);
  }

  private Expression rewriteResult(Expression expression) {
    if (!(expression instanceof AggregateExpression call)) {
      return expression.mapChildren(this::rewriteResult);
    }
    AggregateFunction function = call.aggregateFunction();
    List<Expression> arguments = asJava(function.children());
    if (call.isDistinct() || call.filter().isDefined() || arguments.size() != 1) {
      throw new UnsupportedAggregateException(
          call + " has DISTINCT, FILTER or not exactly one argument");
    }
    Expression argument = arguments.get(0);
    if (function instanceof Count) {
      boolean countsRows = argument instanceof Literal literal && literal.value() != null;
      return combineCounts(countsRows ? AggregateCall.ALL_ROWS : input.getOrdinal(argument));
    }
    DataType type = argument.dataType();
    if (Stream.of(Min.class, Max.class, Sum.class, Average.class)
        .noneMatch(supported -> supported.isInstance(function))) {
      throw new UnsupportedAggregateException(call + " is not count, min, max, sum or avg");
    }
    if (!ColumnValues.supports(type)
        || (function instanceof Average && type instanceof DayTimeIntervalType)) {
      throw new UnsupportedAggregateException(
          "the argument of %s has the type %s".formatted(call, type.sql()));
    }
    int column = input.getOrdinal(argument);
    if (function instanceof Average average) {
      return combineAverages(average, column);
    }
    Kind sumKind = ColumnValues.isFloatingPoint(type) ? Kind.DOUBLE_SUM : Kind.SUM;
    Attribute partial =
        getPartialResult(
            function instanceof Min ? Kind.MIN : function instanceof Max ? Kind.MAX : sumKind,
            column);
    // The copy keeps the evaluation mode of a sum, which decides the result of an overflow.
    return ((AggregateFunction) function.mapChildren(child -> partial)).toAggregateExpression();
  }

  /** The sum of no partial results is null, whereas a count is never null. */
  private Expression combineCounts(int column) {
    return new Coalesce(
        asScala(List.of(sumPartialResults(Kind.COUNT, column), new Literal(0L, DataTypes.LongType)))
            .toSeq());
  }

  /** Like Spark, this sums integers as doubles, so that an average never overflows. */
  private Expression combineAverages(Average average, int column) {
    return substituteBuffer(
        average.evaluateExpression(),
        Map.of(
            average.sum(), sumPartialResults(Kind.DOUBLE_SUM, column),
            average.count(), sumPartialResults(Kind.COUNT, column)));
  }

  private static Expression substituteBuffer(
      Expression expression, Map<Expression, Expression> replacements) {
    Expression replacement = replacements.get(expression);
    return replacement != null
        ? replacement
        : expression.mapChildren(child -> substituteBuffer(child, replacements));
  }

  private Expression sumPartialResults(Kind kind, int column) {
    return new Sum(getPartialResult(kind, column)).toAggregateExpression();
  }

  private Attribute getPartialResult(Kind kind, int column) {
    return partialResults.computeIfAbsent(
        new AggregateCall(kind, column),
        call -> DataTypeUtils.toAttribute(call.createField(input.schema())));
  }
}
