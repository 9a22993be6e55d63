package dev.bowyer.sdk.internal.spark.v2;

import dev.bowyer.sdk.internal.spark.aggregate.AggregatingReader;
import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import java.util.Objects;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Creates the reader of each partition: batches, or rows for a pushed aggregation. */
record SparkReaderFactory(
    ReadPlan plan, @Nullable PushedAggregation aggregation, FileSourceOptions options)
    implements PartitionReaderFactory {
  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return aggregation == null;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    return new AggregatingReader(
        Objects.requireNonNull(aggregation), () -> createColumnarReader(partition));
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new SparkPartitionReader(plan, ((FilePartition) partition).files(), options);
  }
}
