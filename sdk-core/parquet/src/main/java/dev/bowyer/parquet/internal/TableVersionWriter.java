package dev.bowyer.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Writes a scan of all tables, with a directory for each {@link TableVersion}. {@code
 * AllTablesPlan} in the SDK describes the scan's batches.
 */
public final class TableVersionWriter implements WriteJob.PartitionWriter<ColumnarBatch> {
  private static final long serialVersionUID = 1;

  private static final String TABLE_COLUMN_NAME = "_bowyer_table";
  private static final int TABLE_COLUMN = 0;
  private static final int FILE_SCHEMA_COLUMN = 1;
  private static final int SCHEMA_COLUMN = 2;
  private static final int PATH_COLUMN = 3;

  /** A Parquet file needs a column, so a table that has none gets one of nulls. */
  private static final StructType PLACEHOLDER_SCHEMA =
      new StructType().add("_no_columns", DataTypes.BooleanType);

  private record VersionKey(UTF8String table, UTF8String fileSchema) {}

  private final Path directory;

  /** The number of columns that precede the table's in each batch. */
  private final int scanColumnCount;

  private final TableVersionAccumulator accumulator = new TableVersionAccumulator();

  private TableVersionWriter(Path directory, int scanColumnCount) {
    this.directory = directory;
    this.scanColumnCount = scanColumnCount;
  }

  /**
   * Returns the written versions, by an ID that is the same in every scan.
   *
   * @param reportsCounters whether listeners and the Spark UI receive the scan's counters
   */
  public static Map<String, TableVersion> writeVersions(
      Dataset<Row> rows, Path directory, boolean reportsCounters) throws IOException {
    if (rows.schema().isEmpty() || !rows.columns()[TABLE_COLUMN].equals(TABLE_COLUMN_NAME)) {
      throw new IllegalArgumentException(
          "Cannot read all tables: the format has no named tables. Remove --all-tables.");
    }
    SparkSession session = rows.sparkSession();
    String codec =
        new ParquetOptions(
                scala.collection.immutable.Map$.MODULE$.empty(), session.sessionState().conf())
            .compressionCodecClassName();
    if (!NativeWriter.supportsCodec(codec)) {
      throw new IllegalArgumentException(
          "Cannot write all tables with the codec %s. Set spark.sql.parquet.compression.codec to snappy, zstd or uncompressed."
              .formatted(codec));
    }
    SparkPlan scan =
        requireNonNull(ColumnarScan.match(rows.queryExecution().executedPlan())).scan();
    TableVersionWriter writer = new TableVersionWriter(directory, scan.output().size());
    session.sparkContext().register(writer.accumulator);
    WriteJob job = new WriteJob(session, session.sessionState().newHadoopConf(), directory);
    Runnable runJob = () -> job.run(scan.executeColumnar().toJavaRDD(), codec, writer);
    if (reportsCounters) {
      QueryWriter.runAsQuery(rows.queryExecution(), runJob);
    } else {
      runJob.run();
    }
    return writer.accumulator.value();
  }

  @Override
  public void writePartition(Iterator<ColumnarBatch> batches, TaskOutput output)
      throws IOException {
    Map<VersionKey, TableVersion> versions = new HashMap<>();
    FileWriterPool files = new FileWriterPool(output);
    while (batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      VersionKey key =
          new VersionKey(getText(batch, TABLE_COLUMN), getText(batch, FILE_SCHEMA_COLUMN));
      Path inputFile = new Path(getText(batch, PATH_COLUMN).toString());
      TableVersion version =
          versions.computeIfAbsent(key, unused -> createVersion(key, batch, inputFile));
      versions.put(key, version.addRows(inputFile, batch.numRows()));
      if (batch.numRows() > 0) {
        files.writeBatch(version.directory().getName(), version.schema(), getTableColumns(batch));
      }
    }
    for (TableVersion version : versions.values()) {
      if (version.rowCount() == 0) {
        output.finishFile(output.createFile(version.directory().getName(), version.schema()));
      }
      accumulator.add(version);
    }
  }

  private TableVersion createVersion(VersionKey key, ColumnarBatch batch, Path inputFile) {
    String table = key.table().toString();
    String fileSchema = key.fileSchema().toString();
    StructType columns = (StructType) DataType.fromJson(getText(batch, SCHEMA_COLUMN).toString());
    StructType schema = columns.isEmpty() ? PLACEHOLDER_SCHEMA : columns;
    String unsupported = ArrowSchemas.findUnsupportedColumn(schema);
    if (unsupported != null) {
      throw new IllegalArgumentException(
          "Cannot write table %s of %s: Parquet does not support %s. Convert the other tables one at a time, with the option table."
              .formatted(table, inputFile, unsupported));
    }
    String id = DigestUtils.sha256Hex(table + '\0' + fileSchema).substring(0, 32);
    return new TableVersion(table, fileSchema, schema, new Path(directory, id), inputFile, 0);
  }

  private ColumnarBatch getTableColumns(ColumnarBatch batch) {
    if (batch.numCols() == scanColumnCount) {
      ConstantColumnVector nulls = new ConstantColumnVector(batch.numRows(), DataTypes.BooleanType);
      nulls.setNull();
      return new ColumnarBatch(new ColumnVector[] {nulls}, batch.numRows());
    }
    return new ColumnarBatch(
        IntStream.range(scanColumnCount, batch.numCols())
            .mapToObj(batch::column)
            .toArray(ColumnVector[]::new),
        batch.numRows());
  }

  private static UTF8String getText(ColumnarBatch batch, int column) {
    return batch.column(column).getUTF8String(0);
  }
}
