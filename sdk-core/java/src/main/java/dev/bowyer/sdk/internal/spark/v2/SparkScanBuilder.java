package dev.bowyer.sdk.internal.spark.v2;

import static java.util.stream.Collectors.partitioningBy;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.spark.filter.FilterTranslator;
import dev.bowyer.sdk.internal.spark.filter.FilterTranslator.NameSyntax;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.plan.ScanSchema;
import dev.bowyer.sdk.internal.spark.task.FileMetadataColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.execution.datasources.v2.FileScanBuilder;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Collects what Spark pushes down. Spark still applies data filters and the limit to the rows. */
final class SparkScanBuilder extends FileScanBuilder implements SupportsPushDownLimit {
  private final SparkTable table;
  private final FilterTranslator filterTranslator;
  private long limit = ReadPlan.NO_LIMIT;

  SparkScanBuilder(SparkTable table) {
    super(table.planner().session(), table.fileIndex(), table.dataSchema());
    this.table = table;
    this.filterTranslator =
        table.planner().createFilterTranslator(table.dataSchema(), NameSyntax.QUOTED);
  }

  /**
   * The superclass neither applies nor returns a partition filter that the driver cannot evaluate.
   */
  @Override
  public Seq<Expression> pushFilters(Seq<Expression> filters) {
    Map<Boolean, List<Expression>> byEvaluable =
        asJava(filters).stream().collect(partitioningBy(SparkScanBuilder::isEvaluableOnDriver));
    List<Expression> postScanFilters =
        new ArrayList<>(asJava(super.pushFilters(asScala(byEvaluable.get(true)).toSeq())));
    postScanFilters.addAll(byEvaluable.get(false));
    return asScala(postScanFilters).toSeq();
  }

  @Override
  public Filter[] pushDataFilters(Filter[] filters) {
    return Arrays.stream(filters)
        .filter(filter -> !filterTranslator.translate(filter).isEmpty())
        .toArray(Filter[]::new);
  }

  @Override
  public boolean pushLimit(int rowCount) {
    limit = rowCount;
    return true;
  }

  @Override
  public Scan build() {
    boolean hasMetadataColumn = table.schema().getFieldIndex(FileMetadataColumn.NAME).isEmpty();
    StructType output = ScanSchema.concat(readDataSchema(), readPartitionSchema());
    if (hasMetadataColumn && requiredSchema().getFieldIndex(FileMetadataColumn.NAME).isDefined()) {
      output = output.add(FileMetadataColumn.NAME, FileMetadataColumn.TYPE, false);
    }
    List<Filter> pushed = List.of(pushedDataFilters());
    ScanSchema schema =
        new ScanSchema(
            table.planner().getContentColumns(table.dataSchema()),
            table.fileIndex().partitionSchema(),
            output);
    return new SparkScan(
        table,
        new SparkScan.PushDown(schema, filterTranslator.translate(pushed), limit, null),
        new FileSelection(
            table.fileIndex(),
            table.planner().options().common(),
            hasMetadataColumn,
            partitionFilters(),
            dataFilters()),
        pushed.toString());
  }

  private static boolean isEvaluableOnDriver(Expression filter) {
    return filter.deterministic()
        && !filter.exists(node -> node instanceof PythonUDF || node instanceof SubqueryExpression);
  }
}
