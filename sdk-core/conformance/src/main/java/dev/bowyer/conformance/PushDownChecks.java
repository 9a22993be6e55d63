package dev.bowyer.conformance;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.StructField;

/** Compares pushed aggregates and limits with Spark's results on the reference rows. */
record PushDownChecks(FormatUnderTest tested) {
  private static final Set<DataType> KEY_TYPES =
      Set.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.StringType);
  private static final Set<DataType> ORDERED_TYPES =
      Set.of(
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.DoubleType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DayTimeIntervalType.apply());

  /** Bounds the time that the check takes for a wide schema. */
  private static final int MAX_KEY_COUNT = 8;

  private static final String AGGREGATE_REMEDY =
      "no row may depend on which columns are requested. Set the row count even if there are no"
          + " columns, and give each batch the dictionary that its indices refer to.";

  void checkAggregates() {
    Dataset<Row> samples = loadSamples();
    Dataset<Row> copy = tested.run("the samples", AGGREGATE_REMEDY, samples::localCheckpoint);
    List<Column> calls = new ArrayList<>();
    for (StructField field : tested.schema.fields()) {
      Column column = FormatUnderTest.quoteColumn(field.name());
      calls.add(count(column));
      if (ORDERED_TYPES.contains(field.dataType())) {
        calls.addAll(List.of(min(column), max(column)));
      }
    }
    Column[] allCalls = calls.toArray(Column[]::new);
    compareAggregate("count(*)", copy, rows -> rows.agg(count(lit(1))));
    compareAggregate("count, min and max", copy, rows -> rows.agg(count(lit(1)), allCalls));
    Stream.of(tested.schema.fields())
        .filter(field -> KEY_TYPES.contains(field.dataType()))
        .map(StructField::name)
        .limit(MAX_KEY_COUNT)
        .forEach(key ->
            compareAggregate(
                "count, min and max by " + key,
                copy,
                rows ->
                    rows.groupBy(FormatUnderTest.quoteColumn(key)).agg(count(lit(1)), allCalls)));
  }

  void checkLimits() {
    String remedy =
        "a limit lowers the batch size and closes the task early. The first rows must not depend"
            + " on the batch size.";
    // Only within one file is the order of the rows defined.
    Dataset<Row> sample = tested.createReader(tested.spark).load(tested.samples.get(0).toString());
    CollectedRows all = tested.collect("the first sample", remedy, () -> sample);
    for (int limit : List.of(1, 7, all.size(), all.size() + 1)) {
      String description = "the first sample with limit " + limit;
      CollectedRows expected = new CollectedRows(all.list().stream().limit(limit).toList());
      CollectedRows actual = tested.collect(description, remedy, () -> sample.limit(limit));
      RowChecks.assertNoDifference(description, remedy, expected.findDifference(actual));
    }
  }

  private void compareAggregate(
      String description, Dataset<Row> copy, UnaryOperator<Dataset<Row>> aggregate) {
    CollectedRows expected =
        tested.collect(description, AGGREGATE_REMEDY, () -> aggregate.apply(copy));
    CollectedRows actual =
        tested.collect(description, AGGREGATE_REMEDY, () -> aggregate.apply(loadSamples()));
    RowChecks.assertNoDifference(
        description, AGGREGATE_REMEDY, expected.findDifferenceInAnyOrder(actual));
  }

  /** Unlike {@code readSamples}, it adds no {@code coalesce}, which would prevent push-down. */
  private Dataset<Row> loadSamples() {
    return tested.createReader(tested.spark).load(tested.sampleDirectory.toString());
  }
}
