package dev.bowyer.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Collected rows, as lists that compare by value and print legibly. */
record CollectedRows(List<List<@Nullable Object>> list) {
  static CollectedRows of(List<Row> rows) {
    return new CollectedRows(rows.stream().map(row -> toComparableList(row.toSeq())).toList());
  }

  int size() {
    return list.size();
  }

  CollectedRows duplicate() {
    return new CollectedRows(Collections.nCopies(2, list).stream().flatMap(List::stream).toList());
  }

  CollectedRows select(List<Integer> columns) {
    return new CollectedRows(list.stream().map(row -> selectValues(row, columns)).toList());
  }

  CollectedRows where(int column, Predicate<@Nullable Object> test) {
    return new CollectedRows(list.stream().filter(row -> test.test(row.get(column))).toList());
  }

  /** Returns the values of a column other than null, each once. */
  List<Object> distinct(int column) {
    return list.stream().map(row -> row.get(column)).filter(Objects::nonNull).distinct().toList();
  }

  /** Describes how {@code actual} differs from these rows in content or order, if it does. */
  Optional<String> findDifference(CollectedRows actual) {
    if (actual.size() != size()) {
      return findDifferenceInAnyOrder(actual);
    }
    for (int i = 0; i < size(); i++) {
      if (!list.get(i).equals(actual.list.get(i))) {
        return Optional.of("row " + i + " is " + actual.list.get(i) + ", not " + list.get(i));
      }
    }
    return Optional.empty();
  }

  /** Describes how {@code actual} differs from these rows in content, if it does. */
  Optional<String> findDifferenceInAnyOrder(CollectedRows actual) {
    List<List<@Nullable Object>> missing = minus(actual);
    List<List<@Nullable Object>> extra = actual.minus(this);
    if (missing.isEmpty() && extra.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "of %d rows, %s; %s"
            .formatted(size(), describeRows(missing, "missing"), describeRows(extra, "extra")));
  }

  private List<List<@Nullable Object>> minus(CollectedRows other) {
    Map<Object, Integer> counts = new HashMap<>();
    other.list.forEach(row -> counts.merge(row, 1, Integer::sum));
    return list.stream().filter(row -> counts.merge(row, -1, Integer::sum) < 0).toList();
  }

  private static String describeRows(List<?> rows, String state) {
    return rows.size() + " " + state + (rows.isEmpty() ? "" : ", such as " + rows.get(0));
  }

  private static List<@Nullable Object> selectValues(
      List<@Nullable Object> row, List<Integer> columns) {
    List<@Nullable Object> selected = new ArrayList<>();
    columns.forEach(column -> selected.add(row.get(column)));
    return selected;
  }

  private static List<@Nullable Object> toComparableList(scala.collection.Seq<?> values) {
    List<@Nullable Object> plain = new ArrayList<>();
    CollectionConverters.asJava(values).forEach(value -> plain.add(toComparable(value)));
    return plain;
  }

  private static @Nullable Object toComparable(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Row row) {
      return toComparableList(row.toSeq());
    } else if (value instanceof scala.collection.Seq<?> items) {
      return toComparableList(items);
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return List.of(
          toComparableList(map.keysIterator().toSeq()),
          toComparableList(map.valuesIterator().toSeq()));
    }
    return value;
  }
}
