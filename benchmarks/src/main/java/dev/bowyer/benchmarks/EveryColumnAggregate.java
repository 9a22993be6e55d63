package dev.bowyer.benchmarks;

import static org.apache.spark.sql.functions.array_max;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.octet_length;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.unix_micros;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The cheapest aggregate that makes Spark fetch every value, so that the reader dominates the
 * measured time. The sums are over integers, so they do not depend on the order of the rows.
 */
final class EveryColumnAggregate {
  /**
   * One sum over many columns is cheaper than one per column, until its generated method exceeds
   * the JIT's size limit.
   */
  private static final int COLUMNS_PER_SUM = 16;

  private EveryColumnAggregate() {}

  static Column[] create(StructType schema) {
    List<Column> terms =
        Arrays.stream(schema.fields())
            .flatMap(field -> toIntegerTerms(col("`" + field.name() + "`"), field.dataType()))
            .map(integer -> coalesce(integer, lit(0L)))
            .toList();
    return IntStream.iterate(
            0, startIndex -> startIndex < terms.size(), startIndex -> startIndex + COLUMNS_PER_SUM)
        .mapToObj(startIndex ->
            terms.subList(startIndex, Math.min(terms.size(), startIndex + COLUMNS_PER_SUM)))
        .map(group -> sum(group.stream().reduce(Column::plus).orElseThrow()))
        .toArray(Column[]::new);
  }

  private static Stream<Column> toIntegerTerms(Column value, DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields())
          .flatMap(field -> toIntegerTerms(value.getField(field.name()), field.dataType()));
    }
    if (type instanceof ArrayType array && array.elementType() instanceof NumericType) {
      return toIntegerTerms(array_max(value), array.elementType());
    }
    if (type instanceof StringType || type instanceof BinaryType) {
      return Stream.of(octet_length(value));
    }
    if (type instanceof TimestampType) {
      return Stream.of(unix_micros(value));
    }
    boolean isCastableToLong =
        type instanceof NumericType
            || type instanceof BooleanType
            || type instanceof DayTimeIntervalType;
    return Stream.of(isCastableToLong ? value.cast("long") : xxhash64(value));
  }
}
