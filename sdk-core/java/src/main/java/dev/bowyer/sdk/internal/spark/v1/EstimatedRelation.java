package dev.bowyer.sdk.internal.spark.v1;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import dev.bowyer.sdk.internal.spark.plan.SizeEstimator;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.catalog.CatalogStatistics;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;

/** A V1 relation whose size is that of its decoded rows. Spark would use the size of its files. */
final class EstimatedRelation extends HadoopFsRelation {
  private static final long serialVersionUID = 1;

  /** An option, so that the relation differs from the original when Spark compares plans. */
  private static final String SIZE_OPTION = "bowyer.estimatedBytes";

  private final long estimatedBytes;

  private EstimatedRelation(HadoopFsRelation relation, long estimatedBytes) {
    super(
        relation.location(),
        relation.partitionSchema(),
        relation.dataSchema(),
        relation.bucketSpec(),
        relation.fileFormat(),
        relation.options().updated(SIZE_OPTION, Long.toString(estimatedBytes)),
        relation.sparkSession());
    this.estimatedBytes = estimatedBytes;
  }

  /** Returns {@code logical} with the format's estimate for {@code files}, if it has one. */
  static LogicalPlan applyEstimate(
      LogicalRelation logical, ScanPlanner planner, List<FileStatus> files) {
    OptionalLong rowCount = SizeEstimator.estimateRowCount(planner, files);
    if (rowCount.isEmpty()) {
      return logical;
    }
    HadoopFsRelation relation = (HadoopFsRelation) logical.relation();
    // The constructor's parameters differ between Spark versions.
    Object[] arguments = asJava(logical.productIterator().toSeq()).toArray();
    arguments[0] =
        new EstimatedRelation(
            relation, SizeEstimator.estimateBytes(rowCount.getAsLong(), relation.schema()));
    if (logical.catalogTable().isDefined()) {
      // Partition pruning stores the size of the files as the table's statistics, which take
      // precedence.
      Option<CatalogStatistics> statistics = logical.catalogTable().get().stats();
      if (statistics.isDefined() && statistics.get().rowCount().isEmpty()) {
        arguments[List.of(arguments).indexOf(logical.catalogTable())] = Option.empty();
      }
    }
    return logical.makeCopy(arguments);
  }

  @Override
  public long sizeInBytes() {
    return estimatedBytes;
  }
}
