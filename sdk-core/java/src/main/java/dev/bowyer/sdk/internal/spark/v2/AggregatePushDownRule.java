package dev.bowyer.sdk.internal.spark.v2;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.spark.aggregate.AggregateSplitter;
import dev.bowyer.sdk.internal.spark.aggregate.ScanInput;
import dev.bowyer.sdk.internal.spark.aggregate.UnsupportedAggregateException;
import dev.bowyer.sdk.internal.spark.plan.OptimizerRules;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.planning.PhysicalOperation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.slf4j.LoggerFactory;
import scala.runtime.AbstractPartialFunction;

/**
 * An optimizer rule that moves an aggregate, with the filters below it, into this connector's scan.
 *
 * <p>Spark's {@code SupportsPushDownAggregates} cannot do that. It offers an aggregate only after
 * the source has taken over every filter, for any query, and it turns the average of integers into
 * a sum that can overflow. With a rule, Spark keeps the filters of every scan that is not replaced.
 */
final class AggregatePushDownRule extends Rule<LogicalPlan> {
  private static final AggregatePushDownRule INSTANCE = new AggregatePushDownRule();

  private AggregatePushDownRule() {}

  static void install(SparkSession session) {
    OptimizerRules.installRule(session, INSTANCE);
  }

  /** Dynamic partition pruning has a copy of a join's side as a subquery, which must stay equal. */
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUpWithSubqueries(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node instanceof Aggregate;
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            return rewriteAggregate((Aggregate) node);
          }

          @Override
          @SuppressWarnings("unchecked") // B1 is LogicalPlan or a supertype, which Java cannot say.
          public <A1 extends LogicalPlan, B1> B1 applyOrElse(
              A1 node, scala.Function1<A1, B1> fallback) {
            return isDefinedAt(node) ? (B1) apply(node) : fallback.apply(node);
          }
        });
  }

  private static LogicalPlan rewriteAggregate(Aggregate aggregate) {
    Optional<SparkScan> scan = findScan(aggregate.child());
    if (scan.isEmpty()) {
      return aggregate;
    }
    try {
      return pushAggregate(aggregate, scan.get());
    } catch (UnsupportedAggregateException e) {
      LoggerFactory.getLogger("bowyer." + scan.get().formatName())
          .info(
              "Cannot push down the aggregate {}: {}. Spark computes it from the rows.",
              asJava(aggregate.aggregateExpressions()),
              e.getMessage());
      return aggregate;
    }
  }

  /** Finds a scan of rows below a chain of operators that have one child and do not aggregate. */
  private static Optional<SparkScan> findScan(LogicalPlan plan) {
    if (plan instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof SparkScan scan) {
      return Optional.of(scan).filter(found -> !found.hasAggregation());
    }
    return plan.children().size() == 1 && !(plan instanceof Aggregate)
        ? findScan(plan.children().head())
        : Optional.empty();
  }

  private static LogicalPlan pushAggregate(Aggregate aggregate, SparkScan scan) {
    var operation = PhysicalOperation.unapply(aggregate.child()).get();
    if (!(operation._3() instanceof DataSourceV2ScanRelation relation)) {
      throw new UnsupportedAggregateException(
          "the operator %s is between it and the scan".formatted(operation._3().nodeName()));
    }
    scan.validateAggregatePushDown();
    AggregateSplitter.Split split =
        AggregateSplitter.splitAggregate(
            aggregate,
            new ScanInput(
                scan.readSchema(),
                asJava(relation.output()),
                asJava(operation._2()),
                asJava(operation._1())));

    // The constructors' later parameters differ between Spark versions.
    Object[] relationArguments = getArguments(relation);
    relationArguments[1] = scan.withAggregation(split.pushed());
    relationArguments[2] = asScala(split.scanOutput()).toSeq();
    Object[] aggregateArguments = getArguments(aggregate);
    aggregateArguments[1] = asScala(split.results()).toSeq();
    aggregateArguments[2] = relation.makeCopy(relationArguments);
    return aggregate.makeCopy(aggregateArguments);
  }

  private static Object[] getArguments(LogicalPlan node) {
    return asJava(node.productIterator().toSeq()).toArray();
  }
}
