package dev.bowyer.sdk.internal.spark.filter;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.connector.expressions.GeneralScalarExpression;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Converts runtime filters back to Catalyst expressions, so that they are evaluated with Spark's
 * own semantics for binary values, collations and NaN.
 */
public final class CatalystPredicates {
  private final Function<List<String>, Optional<Expression>> columnResolver;

  /** Creates a converter. {@code columnResolver} receives the parts of a column's path. */
  public CatalystPredicates(Function<List<String>, Optional<Expression>> columnResolver) {
    this.columnResolver = columnResolver;
  }

  /** Returns the equivalent of {@code expression}, or nothing if any part is unsupported. */
  public Optional<Expression> convert(
      org.apache.spark.sql.connector.expressions.Expression expression) {
    if (expression instanceof NamedReference reference) {
      return columnResolver.apply(List.of(reference.fieldNames()));
    } else if (expression instanceof org.apache.spark.sql.connector.expressions.Literal<?> value) {
      return Optional.of(new Literal(value.value(), value.dataType()));
    }
    List<Expression> arguments = new ArrayList<>();
    for (var child : expression.children()) {
      Optional<Expression> argument = convert(child);
      if (argument.isEmpty()) {
        return argument;
      }
      arguments.add(argument.get());
    }
    if (expression instanceof org.apache.spark.sql.connector.expressions.Cast cast
        && cast.dataType() instanceof NumericType
        && Cast.canUpCast(arguments.get(0).dataType(), cast.dataType())) {
      return Optional.of(new Cast(arguments.get(0), cast.dataType(), Option.empty()));
    }
    return expression instanceof GeneralScalarExpression call
        ? Optional.ofNullable(createCall(call.name(), arguments))
        : Optional.empty();
  }

  private static @Nullable Expression createCall(String name, List<Expression> arguments) {
    return switch (name) {
      case "=" -> new EqualTo(arguments.get(0), arguments.get(1));
      case "<>" -> new Not(new EqualTo(arguments.get(0), arguments.get(1)));
      case "<=>" -> new EqualNullSafe(arguments.get(0), arguments.get(1));
      case "<" -> new LessThan(arguments.get(0), arguments.get(1));
      case "<=" -> new LessThanOrEqual(arguments.get(0), arguments.get(1));
      case ">" -> new GreaterThan(arguments.get(0), arguments.get(1));
      case ">=" -> new GreaterThanOrEqual(arguments.get(0), arguments.get(1));
      case "AND" -> new And(arguments.get(0), arguments.get(1));
      case "OR" -> new Or(arguments.get(0), arguments.get(1));
      case "NOT" -> new Not(arguments.get(0));
      case "IS_NULL" -> new IsNull(arguments.get(0));
      case "IS_NOT_NULL" -> new IsNotNull(arguments.get(0));
      case "IN" -> createInSet(arguments.get(0), arguments.subList(1, arguments.size()));
      default -> null;
    };
  }

  private static @Nullable Expression createInSet(Expression value, List<Expression> list) {
    Set<Object> values = new HashSet<>();
    for (Expression item : list) {
      if (!(item instanceof Literal literal)) {
        return null;
      }
      values.add(literal.value());
    }
    return new InSet(value, asScala(values).toSet());
  }
}
