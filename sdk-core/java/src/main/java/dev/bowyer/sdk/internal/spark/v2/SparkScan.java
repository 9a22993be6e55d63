package dev.bowyer.sdk.internal.spark.v2;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation;
import dev.bowyer.sdk.internal.spark.aggregate.UnsupportedAggregateException;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import dev.bowyer.sdk.internal.spark.plan.ScanSchema;
import dev.bowyer.sdk.internal.spark.plan.SizeEstimator;
import dev.bowyer.sdk.internal.spark.task.CounterMetric;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One scan of a table. Equal scans return equal rows, so Spark reuses their results. */
final class SparkScan implements Scan, Batch, SupportsReportStatistics, SupportsRuntimeV2Filtering {
  /** The columns and operations that are pushed down to each file. */
  record PushDown(
      ScanSchema schema,
      Map<String, Filter> filters,
      long limit,
      @Nullable PushedAggregation aggregation) {}

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  private final SparkTable table;
  private final ScanPlanner planner;
  private final PushDown pushDown;
  private final FileSelection files;
  private final String pushedFiltersText;
  private @Nullable SparkReaderFactory readerFactory;
  private @Nullable Estimate estimate;

  SparkScan(SparkTable table, PushDown pushDown, FileSelection files, String pushedFiltersText) {
    this.table = table;
    this.planner = table.planner();
    this.pushDown = pushDown;
    this.files = files;
    this.pushedFiltersText = pushedFiltersText;
  }

  String formatName() {
    return table.formatName();
  }

  boolean hasAggregation() {
    return pushDown.aggregation() != null;
  }

  /** Throws {@link UnsupportedAggregateException} if the user has turned the push-down off. */
  void validateAggregatePushDown() {
    if (!planner.options().common().aggregatePushdown()) {
      throw new UnsupportedAggregateException("the option aggregatePushdown is false");
    }
  }

  /** Returns a scan that reads the same batches, and gives their partial aggregates. */
  SparkScan withAggregation(PushedAggregation aggregation) {
    return new SparkScan(
        table,
        new PushDown(pushDown.schema(), pushDown.filters(), pushDown.limit(), aggregation),
        files.copyWithoutRuntimeFilters(),
        pushedFiltersText);
  }

  @Override
  public StructType readSchema() {
    return pushDown.aggregation() == null
        ? pushDown.schema().output()
        : pushDown.aggregation().output();
  }

  @Override
  public String description() {
    return "%s PushedFilters: %s, %s%sReadSchema: %s, %s"
        .formatted(
            table.formatName(),
            pushedFiltersText,
            pushDown.limit() == ReadPlan.NO_LIMIT ? "" : "PushedLimit: " + pushDown.limit() + ", ",
            pushDown.aggregation() == null
                ? ""
                : "PushedAggregation: " + pushDown.aggregation() + ", ",
            pushDown.schema().output().catalogString(),
            files);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return pushDown.aggregation() == null
        ? ColumnarSupportMode.SUPPORTED
        : ColumnarSupportMode.UNSUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return planner.counters().stream().map(CounterMetric::new).toArray(CustomMetric[]::new);
  }

  /** Decoded rows can be many times larger than stored ones, which matters for a broadcast join. */
  @Override
  public Statistics estimateStatistics() {
    if (estimate == null) {
      OptionalLong rowCount = SizeEstimator.estimateRowCount(planner, files.getFiles());
      long bytes =
          rowCount.isPresent()
              ? SizeEstimator.estimateBytes(rowCount.getAsLong(), readSchema())
              : (long) (files.getTotalBytes() * planner.sqlConf().fileCompressionFactor());
      estimate = new Estimate(OptionalLong.of(bytes), rowCount);
    }
    return estimate;
  }

  /** Returns the columns that do not come from the decoder, and can select files. */
  @Override
  public NamedReference[] filterAttributes() {
    return Stream.of(readSchema().fieldNames())
        .filter(name ->
            pushDown.aggregation() == null
                && pushDown.schema().data().getFieldIndex(name).isEmpty())
        .map(name -> Expressions.column("`" + name.replace("`", "``") + "`"))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    Stream.of(predicates).forEach(files::applyRuntimeFilter);
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return FilePartitionPlanner.planPartitions(planner, files);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    if (readerFactory == null) {
      readerFactory =
          new SparkReaderFactory(
              planner.createReadPlan(pushDown.schema(), pushDown.filters(), pushDown.limit()),
              pushDown.aggregation(),
              new FileSourceOptions(ScanPlanner.toScalaMap(planner.givenOptions())));
    }
    return readerFactory;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SparkScan scan
        && pushDown.equals(scan.pushDown)
        && files.hasEqualFilters(scan.files)
        && table.equals(scan.table);
  }

  @Override
  public int hashCode() {
    return pushDown.hashCode();
  }
}
