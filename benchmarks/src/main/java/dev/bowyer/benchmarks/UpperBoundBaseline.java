package dev.bowyer.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The upper bound on any reader's throughput: a source that repeats a table's first batch. */
final class UpperBoundBaseline {
  private static final JvmConfig JVM = JvmConfig.named("Upper bound");
  private static final String BATCH_FILE_NAME = "batch.arrows";

  /** A sparse file whose length in bytes is the row count. */
  private static final String ROW_COUNT_FILE_NAME = "rows";

  private UpperBoundBaseline() {}

  /** Returns a reader with the schema and row count that {@code table} has on {@code source}. */
  static ReaderUnderTest create(
      String name, BenchmarkInput source, ReaderUnderTest.TableLoader table) {
    BenchmarkInput batchInput =
        new BenchmarkInput(
            name + "-upper-bound",
            source.fullSize(),
            (config, size, directory) -> {
              var rows =
                  table.load(SparkSession.builder().getOrCreate(), source.ensureGenerated(config));
              Files.write(directory.resolve(BATCH_FILE_NAME), serializeFirstBatch(rows));
              try (var file =
                  new RandomAccessFile(directory.resolve(ROW_COUNT_FILE_NAME).toFile(), "rw")) {
                file.setLength(rows.count());
              }
            });
    return ReaderUnderTest.of(
        "Upper bound, " + name,
        JVM,
        batchInput,
        (spark, directory) ->
            spark
                .read()
                .format(RepeatedBatchSource.NAME)
                .option(
                    RepeatedBatchSource.BATCH_OPTION.name(),
                    directory.resolve(BATCH_FILE_NAME).toString())
                .load(directory.resolve(ROW_COUNT_FILE_NAME).toString()));
  }

  /**
   * Returns a check that {@code upperBound} and the table that it repeats have equal row counts.
   */
  static ResultCheck createRowCountCheck(ReaderUnderTest upperBound) {
    ToLongFunction<BenchmarkConfig> rowCount =
        config ->
            upperBound
                .input()
                .ensureGenerated(config)
                .resolve(ROW_COUNT_FILE_NAME)
                .toFile()
                .length();
    return new ResultCheck.RowCounts(rowCount, rowCount);
  }

  private static byte[] serializeFirstBatch(Dataset<Row> rows) {
    return rows.queryExecution()
        .executedPlan()
        .collectLeaves()
        .head()
        .executeColumnar()
        .toJavaRDD()
        .mapPartitions(batches -> List.of(serializeBatch(batches.next())).iterator())
        .first();
  }

  private static byte[] serializeBatch(ColumnarBatch batch) throws IOException {
    FieldVector[] vectors =
        IntStream.range(0, batch.numCols())
            .mapToObj(i -> SdkVectors.getFieldVector(batch.column(i)))
            .toArray(FieldVector[]::new);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var allocator = new RootAllocator();
        var dictionaries = new DictionaryProvider.MapDictionaryProvider()) {
      IntStream.range(0, vectors.length)
          .mapToObj(batch::column)
          .filter(SdkVectors::isDictionaryEncoded)
          .forEach(column -> dictionaries.put(SdkVectors.copyDictionary(column, allocator)));
      try (var writer = new ArrowStreamWriter(VectorSchemaRoot.of(vectors), dictionaries, bytes)) {
        writer.writeBatch();
      }
    }
    return bytes.toByteArray();
  }
}
