package dev.bowyer.sdk.internal.spark.task;

import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.read.SplitReader;
import dev.bowyer.sdk.internal.spark.plan.ScanSchema;
import dev.bowyer.sdk.internal.spark.vector.BorrowedVector;
import dev.bowyer.sdk.internal.spark.vector.ColumnBinder;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/** Assembles a task's batches from the decoder's vectors and each file's constants. */
final class BatchAssembler implements AutoCloseable {
  private final ScanSchema schema;
  private final CommonOptions options;
  private final StructField[] output;
  private final String corruptColumn;
  private final ColumnBinder binder;

  /** For each column, the file's constant, or else nulls. */
  private final ColumnVector[] constants;

  /** The indices of the columns that describe the file. */
  private final int[] fileColumns;

  BatchAssembler(ScanSchema schema, CommonOptions options, BufferAllocator allocator) {
    this.schema = schema;
    this.options = options;
    this.output = schema.output().fields();
    this.corruptColumn = options.corruptColumn();
    this.binder = new ColumnBinder(schema.output(), allocator);
    this.constants =
        Arrays.stream(output)
            .map(column -> BorrowedVector.createNulls(column.dataType()))
            .toArray(ColumnVector[]::new);
    this.fileColumns =
        IntStream.range(0, output.length)
            .filter(i -> schema.data().getFieldIndex(output[i].name()).isEmpty())
            .toArray();
  }

  /** Sets the current file's partition values, path and metadata. */
  void beginFile(PartitionedFile file) {
    for (int i : fileColumns) {
      constants[i] = createConstant(output[i], file);
    }
    // Whether strings repeat, and which, differs from file to file.
    binder.resetStringPools();
  }

  /** Returns a batch over the decoder's vectors, which {@code fields} gives for each column. */
  ColumnarBatch assembleBatch(SplitReader.Batch batch, Map<String, StructField> fields) {
    ColumnVector[] columns = constants.clone();
    binder.bindColumns(batch.root(), batch.dictionaries(), fields, columns);
    return new ColumnarBatch(columns, batch.root().getRowCount());
  }

  /** Returns one row of nulls, with the entry in the corrupt-record column if that is read. */
  ColumnarBatch assembleCorruptRow(String entry) {
    ColumnVector[] columns = constants.clone();
    for (int i = 0; i < columns.length; i++) {
      if (output[i].name().equals(corruptColumn)) {
        columns[i] = createStringConstant(UTF8String.fromString(entry));
      }
    }
    return new ColumnarBatch(columns, 1);
  }

  ColumnarBatch createEmptyBatch() {
    return new ColumnarBatch(constants.clone(), 0);
  }

  /** See {@link ColumnBinder#detachViews}. */
  List<ColumnVector> detachViews() {
    return binder.detachViews();
  }

  @Override
  public void close() {
    binder.close();
  }

  static ColumnVector createStringConstant(UTF8String value) {
    ConstantColumnVector vector = new ConstantColumnVector(Integer.MAX_VALUE, DataTypes.StringType);
    vector.setUtf8String(value);
    return vector;
  }

  private ColumnVector createConstant(StructField column, PartitionedFile file) {
    int rowCount = options.batchSize();
    StructType partitions = schema.partitions();
    if (partitions.getFieldIndex(column.name()).isDefined()) {
      ConstantColumnVector value = new ConstantColumnVector(rowCount, column.dataType());
      int ordinal = partitions.fieldIndex(column.name());
      InternalRow values = file.partitionValues();
      if (column.dataType() instanceof DecimalType type && !values.isNullAt(ordinal)) {
        // Spark parses the directory name without the column's scale, so 1 would become 0.01.
        BigDecimal parsed =
            values.getDecimal(ordinal, type.precision(), type.scale()).toJavaBigDecimal();
        value.setDecimal(Decimal.apply(parsed, type.precision(), type.scale()), type.precision());
      } else {
        ColumnVectorUtils.populate(value, values, ordinal);
      }
      return value;
    }
    if (options.isFilePathColumn(column.name())) {
      return createStringConstant(FileMetadataColumn.getPathText(file));
    }
    return FileMetadataColumn.createVector(file, rowCount);
  }
}
