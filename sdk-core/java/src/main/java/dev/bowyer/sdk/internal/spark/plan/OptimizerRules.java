package dev.bowyer.sdk.internal.spark.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Adds rules that run after Spark's own optimizer rules. */
public final class OptimizerRules {
  private OptimizerRules() {}

  /** Unlike a session extension, this also works for a jar that is added to a running session. */
  public static void installRule(SparkSession session, Rule<LogicalPlan> rule) {
    ExperimentalMethods methods = session.sessionState().experimentalMethods();
    synchronized (methods) {
      List<Rule<LogicalPlan>> rules = new ArrayList<>(asJava(methods.extraOptimizations()));
      if (!rules.contains(rule)) {
        rules.add(rule);
        methods.extraOptimizations_$eq(asScala(rules).toSeq());
      }
    }
  }
}
