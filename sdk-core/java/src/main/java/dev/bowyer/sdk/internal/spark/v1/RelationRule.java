package dev.bowyer.sdk.internal.spark.v1;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.spark.plan.OptimizerRules;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/**
 * An optimizer rule that validates this connector's V1 relations and estimates their size. Spark
 * passes a V1 {@code FileFormat} neither its paths nor its listing, so only a rule can see them.
 */
public final class RelationRule extends Rule<LogicalPlan> {
  private static final RelationRule INSTANCE = new RelationRule();

  private RelationRule() {}

  public static void install(SparkSession session) {
    OptimizerRules.installRule(session, INSTANCE);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof LogicalRelation logical
        && !logical.isStreaming()
        && logical.relation() instanceof HadoopFsRelation relation
        && !(relation instanceof EstimatedRelation)
        && relation.fileFormat() instanceof FormatProvider format) {
      ScanPlanner planner =
          new ScanPlanner(format, relation.sparkSession(), asJava(relation.options()));
      List<FileStatus> files =
          new TableValidator(planner).validateRelation(relation, logical.catalogTable());
      return EstimatedRelation.applyEstimate(logical, planner, files);
    }
    return plan.mapChildren(this::apply);
  }
}
