package dev.bowyer.conformance;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/** A filter on one column, as a Spark expression and as the equivalent Java predicate. */
record FilterCase(Column filter, Predicate<@Nullable Object> test) {
  private static final Set<Class<?>> PUSHED_TYPES =
      Set.of(
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          LocalDate.class,
          LocalDateTime.class,
          Instant.class,
          Duration.class,
          String.class);

  /** Returns filters whose bounds are among the column's values, to expose off-by-one errors. */
  static List<FilterCase> generate(Column column, List<Object> distinctValues, boolean hasNulls) {
    if (distinctValues.isEmpty() || !PUSHED_TYPES.contains(distinctValues.get(0).getClass())) {
      return List.of();
    }
    List<Object> values = distinctValues.stream().sorted().toList();
    Object middle = values.get(values.size() / 2);
    Object minimum = values.get(0);
    Object maximum = values.get(values.size() - 1);
    List<FilterCase> conditions = new ArrayList<>();
    conditions.add(new FilterCase(column.notEqual(middle), v -> v != null && !v.equals(middle)));
    conditions.add(
        new FilterCase(column.isin(minimum, maximum), v -> minimum.equals(v) || maximum.equals(v)));
    if (values.size() > 2) {
      conditions.add(new FilterCase(column.equalTo(middle), middle::equals));
    }
    if (values.size() > 2 && !(middle instanceof String)) {
      List<Object> run = values.subList(values.size() / 3, values.size() * 2 / 3 + 1);
      Set<Object> inside = Set.copyOf(run);
      Column between = column.between(run.get(0), run.get(run.size() - 1));
      conditions.add(new FilterCase(between, v -> v != null && inside.contains(v)));
    }
    if (hasNulls) {
      conditions.add(new FilterCase(column.isNull(), Objects::isNull));
    }
    return List.copyOf(conditions);
  }
}
