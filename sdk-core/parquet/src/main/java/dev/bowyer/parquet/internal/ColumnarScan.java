package dev.bowyer.parquet.internal;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.FileScan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A query that only selects and renames the columns of a columnar scan.
 *
 * @param ordinals for each of the query's columns, its index in the scan's batches
 */
record ColumnarScan(SparkPlan scan, List<Integer> ordinals) {
  /** Returns null if {@code plan} filters or computes anything. */
  static @Nullable ColumnarScan match(SparkPlan plan) {
    if (plan.children().isEmpty()) {
      List<Integer> ordinals = new ArrayList<>();
      asJava(plan.output()).forEach(unused -> ordinals.add(ordinals.size()));
      return plan.supportsColumnar() ? new ColumnarScan(plan, ordinals) : null;
    }
    SparkPlan child = plan.children().head();
    if (plan instanceof WholeStageCodegenExec
        || plan instanceof InputAdapter
        || plan instanceof ColumnarToRowExec) {
      return match(child);
    }
    ColumnarScan input = plan instanceof ProjectExec ? match(child) : null;
    if (input == null) {
      return null;
    }
    var inputIds = asJava(child.output()).stream().map(Attribute::exprId).toList();
    List<Integer> ordinals = new ArrayList<>();
    for (NamedExpression column : asJava(((ProjectExec) plan).projectList())) {
      Object source = column instanceof Alias alias ? alias.child() : column;
      if (!(source instanceof Attribute attribute)) {
        return null;
      }
      ordinals.add(input.ordinals.get(inputIds.indexOf(attribute.exprId())));
    }
    return new ColumnarScan(input.scan, ordinals);
  }

  /** Returns whether the query's column at {@code index} has one value in each batch. */
  boolean isPartitionColumn(int index) {
    StructType partitions = new StructType();
    if (scan instanceof FileSourceScanExec v1) {
      partitions = v1.relation().partitionSchema();
    } else if (scan instanceof BatchScanExec v2 && v2.scan() instanceof FileScan files) {
      partitions = files.readPartitionSchema();
    }
    return partitions.getFieldIndex(scan.output().apply(ordinals.get(index)).name()).isDefined();
  }

  /** Returns batches of the query's columns. Each is valid until the next one is requested. */
  JavaRDD<ColumnarBatch> execute() {
    return scan.executeColumnar().toJavaRDD().map(new Selection(ordinals));
  }

  private record Selection(List<Integer> ordinals)
      implements Function<ColumnarBatch, ColumnarBatch> {
    @Override
    public ColumnarBatch call(ColumnarBatch batch) {
      return new ColumnarBatch(
          ordinals.stream().map(batch::column).toArray(ColumnVector[]::new), batch.numRows());
    }
  }
}
