package dev.bowyer.sdk.internal.spark.filter;

import static dev.bowyer.sdk.internal.spark.filter.FilterAlgebra.atLeast;
import static dev.bowyer.sdk.internal.spark.filter.FilterAlgebra.atMost;
import static dev.bowyer.sdk.internal.spark.filter.FilterAlgebra.not;
import static dev.bowyer.sdk.internal.spark.filter.FilterAlgebra.or;
import static dev.bowyer.sdk.internal.spark.filter.FilterAlgebra.union;
import static java.util.stream.Collectors.toCollection;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.Filter.Range;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Translates Spark's predicates into the values that each column may have. An unsupported predicate
 * is omitted, which can only allow more rows.
 */
public final class FilterTranslator {
  private static final Set<DataType> TEMPORAL_TYPES =
      Set.of(DataTypes.DateType, DataTypes.TimestampType, DataTypes.TimestampNTZType);

  /** How Spark writes a column name in a predicate. */
  public enum NameSyntax {
    /** V2: a dotted path whose parts are quoted with backticks where necessary. */
    QUOTED,
    /** V1: the name as it is, such as {@code wind speed}. */
    UNQUOTED
  }

  private final StructType columns;
  private final NameSyntax syntax;

  /** Creates a translator for the predicates on {@code columns}. */
  public FilterTranslator(StructType columns, NameSyntax syntax) {
    this.columns = columns;
    this.syntax = syntax;
  }

  /** Returns the filter on each column that follows from all of the predicates. */
  public Map<String, Filter> translate(List<org.apache.spark.sql.sources.Filter> predicates) {
    Map<String, Filter> all = new HashMap<>();
    predicates.forEach(p ->
        translate(p).forEach((column, filter) -> all.merge(column, filter, FilterAlgebra::and)));
    return all;
  }

  public Map<String, Filter> translate(org.apache.spark.sql.sources.Filter predicate) {
    if (predicate instanceof And and) {
      return translate(List.of(and.left(), and.right()));
    } else if (predicate instanceof Or or) {
      Map<String, Filter> either = new HashMap<>(translate(or.left()));
      Map<String, Filter> right = translate(or.right());
      either.keySet().retainAll(right.keySet());
      either.replaceAll((column, left) -> or(left, Objects.requireNonNull(right.get(column))));
      return Map.copyOf(either);
    } else if (predicate instanceof Not not
        && (not.child() instanceof EqualTo || not.child() instanceof In)) {
      Map<String, Filter> others = new HashMap<>(translate(not.child()));
      others.replaceAll((column, filter) -> not(filter));
      return Map.copyOf(others);
    } else if (predicate instanceof EqualTo equal) {
      return translateIn(equal.attribute(), equal.value());
    } else if (predicate instanceof EqualNullSafe equal && equal.value() != null) {
      return translateIn(equal.attribute(), equal.value());
    } else if (predicate instanceof In in) {
      return translateIn(in.attribute(), in.values());
    } else if (predicate instanceof GreaterThanOrEqual p) {
      return translateBound(p.attribute(), p.value(), FilterAlgebra::atLeast);
    } else if (predicate instanceof LessThanOrEqual p) {
      return translateBound(p.attribute(), p.value(), FilterAlgebra::atMost);
    } else if (predicate instanceof GreaterThan p) {
      return translateBound(p.attribute(), p.value(), value -> not(atMost(value)));
    } else if (predicate instanceof LessThan p) {
      return translateBound(p.attribute(), p.value(), value -> not(atLeast(value)));
    }
    return Map.of();
  }

  private Map<String, Filter> translateIn(String attribute, Object... values) {
    Stream<Object> nonNull = Arrays.stream(values).filter(Objects::nonNull);
    return translateOnColumn(
        attribute,
        column -> {
          if (column.dataType().equals(DataTypes.StringType)) {
            Set<String> strings = nonNull.map(Object::toString).collect(toCollection(TreeSet::new));
            return Map.of(column.name(), new Filter.Strings(strings, false));
          }
          return isInteger(column.dataType())
              ? Map.of(
                  column.name(),
                  union(nonNull.map(FilterTranslator::toLong).map(v -> new Range(v, v))))
              : Map.of();
        });
  }

  private Map<String, Filter> translateBound(
      String attribute, Object bound, LongFunction<Filter> filter) {
    return translateOnColumn(
        attribute,
        column ->
            bound != null && isInteger(column.dataType())
                ? Map.of(column.name(), filter.apply(toLong(bound)))
                : Map.of());
  }

  private Map<String, Filter> translateOnColumn(
      String attribute, Function<StructField, Map<String, Filter>> filter) {
    String[] path =
        syntax == NameSyntax.QUOTED
            ? Expressions.column(attribute).fieldNames()
            : attribute.split("\\.", -1);
    return path.length == 1 && columns.getFieldIndex(path[0]).isDefined()
        ? filter.apply(columns.apply(path[0]))
        : Map.of();
  }

  public static boolean isInteger(DataType type) {
    return type instanceof IntegralType
        || type instanceof DayTimeIntervalType
        || TEMPORAL_TYPES.contains(type);
  }

  private static long toLong(Object value) {
    return ((Number) CatalystTypeConverters.convertToCatalyst(value)).longValue();
  }
}
