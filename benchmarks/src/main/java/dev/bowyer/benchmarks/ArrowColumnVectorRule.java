package dev.bowyer.benchmarks;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Makes Spark read a Bowyer scan's buffers through its own {@link ArrowColumnVector}, to measure
 * the speedup from the SDK's vectors. The rule runs after push-down, so nothing else differs.
 */
final class ArrowColumnVectorRule extends Rule<LogicalPlan> {
  private ArrowColumnVectorRule() {}

  /** Applies the rule to all later queries of {@code spark}, and returns that session. */
  static SparkSession install(SparkSession spark) {
    List<Rule<LogicalPlan>> rules = List.of(new ArrowColumnVectorRule());
    spark.experimental().extraOptimizations_$eq(asScala(rules).toList());
    return spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof DataSourceV2ScanRelation relation
        && !(relation.scan() instanceof WrappedScan)) {
      // Fields are copied by index, because they differ between Spark versions.
      return plan.makeCopy(
          IntStream.range(0, relation.productArity())
              .mapToObj(relation::productElement)
              .map(field -> field instanceof Scan scan ? new WrappedScan(scan) : field)
              .toArray());
    }
    return plan.mapChildren(this::apply);
  }

  private record WrappedScan(Scan scan) implements Scan, Batch {
    @Override
    public StructType readSchema() {
      return scan.readSchema();
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return scan.toBatch().planInputPartitions();
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new WrappedReaderFactory(scan.toBatch().createReaderFactory());
    }
  }

  private record WrappedReaderFactory(PartitionReaderFactory factory)
      implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return factory.supportColumnarReads(partition);
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException(
          "Cannot create a row reader: the scan must be columnar.");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new WrappedReader(factory.createColumnarReader(partition));
    }
  }

  private record WrappedReader(PartitionReader<ColumnarBatch> reader)
      implements PartitionReader<ColumnarBatch> {
    @Override
    public boolean next() throws IOException {
      return reader.next();
    }

    @Override
    public ColumnarBatch get() {
      ColumnarBatch batch = reader.get();
      ColumnVector[] columns = new ColumnVector[batch.numCols()];
      for (int i = 0; i < columns.length; i++) {
        // ArrowColumnVector does not support dictionary encoding.
        columns[i] =
            SdkVectors.isDictionaryEncoded(batch.column(i))
                ? batch.column(i)
                : SdkVectors.getArrowColumnVector(batch.column(i));
      }
      return new ColumnarBatch(columns, batch.numRows());
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
