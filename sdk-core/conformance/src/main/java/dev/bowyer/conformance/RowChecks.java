package dev.bowyer.conformance;

import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;

/** Compares each way of reading the samples with the reference rows. */
record RowChecks(FormatUnderTest tested) {
  private static final String STATE_REMEDY =
      "make rows depend only on the file and the options. Do not use static state, the clock, or"
          + " thread or task state.";

  void checkSplitSizes() {
    String remedy =
        "a range must give exactly the records that start in it. Make framing strict enough to"
            + " reject bytes from the middle of a record, and keep no state from one record to the"
            + " next. If that cannot be done, declare that the format cannot be split.";
    for (int ranges : List.of(2, 13, 211)) {
      long bytes = tested.getSplitSize(ranges);
      assertInAnyOrder(
          "the samples in ranges of " + bytes + " bytes",
          remedy,
          tested.rows,
          () ->
              tested.readSamples(
                  tested.createReader(FormatUnderTest.createSessionWithSplits(bytes))));
    }
  }

  void checkBatchSizes() {
    String remedy =
        "each batch must resume at the row where the previous batch ended, even inside a record,"
            + " and start with empty column buffers.";
    for (int rows : List.of(1, 7, 100)) {
      assertInOrder(
          "the samples with batchSize=" + rows,
          remedy,
          tested.rows,
          () -> tested.readSamples(tested.createReader(tested.spark).option("batchSize", rows)));
    }
  }

  void checkProjections() {
    String remedy =
        "no value and no row may depend on which columns are requested. Advance past the bytes of"
            + " a column that is not requested, and set the row count even if there are no columns.";
    Dataset<Row> all = tested.readSamples(tested.createReader(tested.spark));
    for (List<Integer> indices : generateProjections(tested.schema.size())) {
      List<String> names = indices.stream().map(i -> tested.schema.apply(i).name()).toList();
      Column[] columns = names.stream().map(FormatUnderTest::quoteColumn).toArray(Column[]::new);
      assertInOrder(
          "the columns " + names, remedy, tested.rows.select(indices), () -> all.select(columns));
    }
  }

  void checkFilters() {
    String remedy =
        "drop a row only if the filter excludes its value; range bounds are inclusive."
            + " Otherwise keep the row, as Spark rechecks it. A dropped row must still update"
            + " the decoder's state.";
    Dataset<Row> all = tested.readSamples(tested.createReader(tested.spark));
    for (int i = 0; i < tested.schema.size(); i++) {
      if (tested.schema.apply(i).dataType().equals(DataTypes.BinaryType)) {
        continue;
      }
      Column column = FormatUnderTest.quoteColumn(tested.schema.apply(i).name());
      boolean hasNulls = tested.rows.where(i, Objects::isNull).size() > 0;
      for (FilterCase condition : FilterCase.generate(column, tested.rows.distinct(i), hasNulls)) {
        assertInOrder(
            "the rows where " + condition.filter(),
            remedy,
            tested.rows.where(i, condition.test()),
            () -> all.where(condition.filter()));
      }
    }
  }

  void checkSharedReader() throws IOException {
    Path duplicates = tested.directory.resolve("duplicates");
    for (int i = 0; i < tested.samples.size(); i++) {
      Path sample = tested.samples.get(i);
      FormatUnderTest.writeCopy(
          duplicates.resolve(FormatUnderTest.getSampleDirectoryName(i)),
          sample,
          Files.readAllBytes(sample));
    }
    SparkSession spark = FormatUnderTest.createSession();
    spark.conf().set("spark.sql.files.openCostInBytes", 0);
    spark.conf().set("spark.sql.files.minPartitionNum", 1);
    assertInAnyOrder(
        "each sample twice with one reader",
        "a task reads many files with one reader. Reset its per-file state for each file.",
        tested.rows.duplicate(),
        () ->
            tested
                .createReader(spark)
                .load(tested.sampleDirectory.toString(), duplicates.toString()));
  }

  void checkV1() {
    // V1 takes batches under whole-stage code generation, and rows without it.
    for (boolean batches : List.of(true, false)) {
      SparkSession spark = FormatUnderTest.createSession();
      spark.conf().set("spark.sql.sources.useV1SourceList", tested.format);
      spark.conf().set("spark.sql.codegen.wholeStage", batches);
      assertInAnyOrder(
          "the samples through V1, as " + (batches ? "batches" : "rows"),
          STATE_REMEDY,
          tested.rows,
          () -> tested.readSamples(tested.createReader(spark)));
    }
  }

  void checkStream() throws IOException {
    String description = "the samples as a stream";
    Path checkpoint = Files.createTempDirectory(tested.directory, "checkpoint");
    List<Row> rows = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> sink = (batch, id) -> rows.addAll(batch.collectAsList());
    tested.run(
        description,
        STATE_REMEDY,
        () -> {
          tested
              .spark
              .readStream()
              .format(tested.format)
              .options(tested.options)
              .option("recursiveFileLookup", true)
              .load(tested.sampleDirectory.toString())
              .writeStream()
              .option("checkpointLocation", checkpoint.toString())
              .trigger(Trigger.AvailableNow())
              .foreachBatch(sink)
              .start()
              .awaitTermination();
          return rows;
        });
    assertNoDifference(
        description, STATE_REMEDY, tested.rows.findDifferenceInAnyOrder(CollectedRows.of(rows)));
  }

  /** Returns no column, each alone, all in reverse order, and some halves in any order. */
  private static List<List<Integer>> generateProjections(int columns) {
    List<Integer> all = IntStream.range(0, columns).boxed().collect(toCollection(ArrayList::new));
    List<List<Integer>> selections = new ArrayList<>(List.of(List.of()));
    all.forEach(column -> selections.add(List.of(column)));
    Collections.reverse(all);
    selections.add(List.copyOf(all));
    Random random = new Random(1);
    for (int i = 0; i < 3; i++) {
      Collections.shuffle(all, random);
      selections.add(List.copyOf(all.subList(0, (columns + 1) / 2)));
    }
    return selections.stream().distinct().toList();
  }

  private void assertInOrder(
      String description, String remedy, CollectedRows expected, Callable<Dataset<Row>> query) {
    assertNoDifference(
        description, remedy, expected.findDifference(tested.collect(description, remedy, query)));
  }

  private void assertInAnyOrder(
      String description, String remedy, CollectedRows expected, Callable<Dataset<Row>> query) {
    assertNoDifference(
        description,
        remedy,
        expected.findDifferenceInAnyOrder(tested.collect(description, remedy, query)));
  }

  static void assertNoDifference(String description, String remedy, Optional<String> difference) {
    if (difference.isPresent()) {
      throw FormatUnderTest.createFailure(
          "Reading " + description + " gives other rows: " + difference.get() + ".", remedy);
    }
  }
}
