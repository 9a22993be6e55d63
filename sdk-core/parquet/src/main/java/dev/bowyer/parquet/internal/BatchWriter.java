package dev.bowyer.parquet.internal;

import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Writes a task's batches, and starts a file whenever their partition directory changes.
 *
 * @param schema the data columns, then the partition columns, which have one value in each batch
 * @param timeZone the zone of a timestamp in a directory name
 */
record BatchWriter(StructType schema, int dataColumnCount, String timeZone)
    implements WriteJob.PartitionWriter<ColumnarBatch> {
  @Override
  public void writePartition(Iterator<ColumnarBatch> batches, TaskOutput output)
      throws IOException {
    StructType dataSchema = new StructType(Arrays.copyOf(schema.fields(), dataColumnCount));
    Expression[] partitionValues = new Expression[schema.size() - dataColumnCount];
    Arrays.setAll(
        partitionValues,
        i ->
            new Cast(getColumn(dataColumnCount + i), DataTypes.StringType, Option.apply(timeZone)));
    ParquetFileWriter file = null;
    String currentDirectory = null;
    while (batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      if (batch.numRows() == 0) {
        continue;
      }
      String directory = formatDirectory(partitionValues, batch.getRow(0));
      if (file == null || !Objects.equals(directory, currentDirectory)) {
        output.finishFiles();
        file = output.createFile(directory, dataSchema);
        currentDirectory = directory;
      }
      file.writeBatch(batch);
    }
    // As with Spark's writer, an empty result still has a file with its schema.
    if (file == null && partitionValues.length == 0 && TaskContext.getPartitionId() == 0) {
      output.createFile(null, dataSchema);
    }
  }

  Expression getColumn(int index) {
    return new BoundReference(index, schema.apply(index).dataType(), true);
  }

  private @Nullable String formatDirectory(Expression[] partitionValues, InternalRow row) {
    StringJoiner directory = new StringJoiner("/");
    for (int i = 0; i < partitionValues.length; i++) {
      String value = Objects.toString(partitionValues[i].eval(row), "");
      directory.add(
          ExternalCatalogUtils.getPartitionPathString(
              schema.apply(dataColumnCount + i).name(), value));
    }
    return partitionValues.length == 0 ? null : directory.toString();
  }
}
