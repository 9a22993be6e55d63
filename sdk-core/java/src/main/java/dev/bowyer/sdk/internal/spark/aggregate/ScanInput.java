package dev.bowyer.sdk.internal.spark.aggregate;

import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.types.StructType;

/**
 * The input of an aggregate: a projection of the filtered rows of a scan.
 *
 * @param schema the columns of the scan
 * @param columns the attribute of each of those columns
 * @param filters conjuncts over {@code columns}
 * @param projection expressions over {@code columns}
 */
public record ScanInput(
    StructType schema,
    List<AttributeReference> columns,
    List<Expression> filters,
    List<NamedExpression> projection) {

  /** Returns the index of the scan's column that {@code expression} selects from the projection. */
  int getOrdinal(Expression expression) {
    Expression source = expression;
    for (NamedExpression projected : projection) {
      if (projected instanceof Alias alias
          && expression instanceof Attribute attribute
          && alias.exprId().equals(attribute.exprId())) {
        source = alias.child();
      }
    }
    return findColumn(source);
  }

  /** Binds the filters to the scan's columns. As in Spark, null checks are evaluated first. */
  List<Expression> bindFilters() {
    return filters.stream()
        .sorted(
            Comparator.comparing(filter ->
                !(filter instanceof IsNotNull check && check.child() instanceof Attribute)))
        .map(this::bindFilter)
        .toList();
  }

  private Expression bindFilter(Expression filter) {
    // A filter is evaluated once for equal values, and Spark trusts a UDF to be deterministic.
    if (!filter.deterministic() || filter.exists(node -> node instanceof UserDefinedExpression)) {
      throw new UnsupportedAggregateException(
          "the filter %s is nondeterministic or calls a UDF".formatted(filter));
    }
    if (filter.exists(
        node ->
            node instanceof PlanExpression<?>
                || (node instanceof Unevaluable && !(node instanceof AttributeReference)))) {
      throw new UnsupportedAggregateException(
          "the filter %s depends on another query".formatted(filter));
    }
    return bindColumns(filter);
  }

  private Expression bindColumns(Expression expression) {
    return expression instanceof AttributeReference
        ? new BoundReference(findColumn(expression), expression.dataType(), true)
        : expression.mapChildren(this::bindColumns);
  }

  private int findColumn(Expression expression) {
    for (int i = 0; i < columns.size(); i++) {
      if (expression instanceof Attribute attribute
          && attribute.exprId().equals(columns.get(i).exprId())) {
        return i;
      }
    }
    throw new UnsupportedAggregateException(expression + " is not a column of the scan");
  }
}
