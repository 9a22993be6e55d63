package dev.bowyer.cli.core;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/**
 * Sums the counters of the queries that run while it is open. Task events carry values by
 * accumulator ID, and the scan nodes of a query plan map those IDs to counter names.
 */
public final class MetricsListener implements AutoCloseable {
  private static final long EVENT_TIMEOUT_MILLIS = 60_000;

  private record TaskKey(int stageId, int partitionId) {}

  private final SparkContext context;
  private final Set<TaskKey> completedTasks = new HashSet<>();
  private final Map<Long, Long> sumsByAccumulatorId = new HashMap<>();
  private final Map<Long, String> namesByAccumulatorId = new HashMap<>();
  private long writtenRowCount;

  private final SparkListener listener =
      new SparkListener() {
        @Override
        public void onTaskEnd(SparkListenerTaskEnd event) {
          recordTask(event);
        }

        @Override
        public void onOtherEvent(SparkListenerEvent event) {
          if (event instanceof SparkListenerSQLExecutionEnd end
              && end.qe() != null
              && end.executionFailure().isEmpty()) {
            recordCounterNames(end.qe().executedPlan());
          }
        }
      };

  /** Starts listening to {@code context}. */
  public MetricsListener(SparkContext context) {
    this.context = context;
    awaitPendingEvents();
    context.addSparkListener(listener);
  }

  /**
   * Returns the sum of each counter by its declared name, such as {@code bad_records}. A scan on
   * Spark's V1 path has no named counters.
   */
  public Map<String, Long> getCounters() {
    awaitPendingEvents();
    Map<String, Long> counters = new HashMap<>();
    synchronized (this) {
      namesByAccumulatorId.forEach(
          (id, name) -> counters.merge(name, sumsByAccumulatorId.getOrDefault(id, 0L), Long::sum));
    }
    return counters;
  }

  long getWrittenRowCount() {
    awaitPendingEvents();
    synchronized (this) {
      return writtenRowCount;
    }
  }

  @Override
  public void close() {
    context.removeSparkListener(listener);
  }

  /** Counts each partition once, even if its task is retried or speculated. */
  private synchronized void recordTask(SparkListenerTaskEnd event) {
    if (!event.taskInfo().successful()
        || !completedTasks.add(new TaskKey(event.stageId(), event.taskInfo().partitionId()))) {
      return;
    }
    writtenRowCount += event.taskMetrics().outputMetrics().recordsWritten();
    for (AccumulableInfo accumulator : asJava(event.taskInfo().accumulables())) {
      if (accumulator.update().isDefined() && accumulator.update().get() instanceof Long value) {
        sumsByAccumulatorId.merge(accumulator.id(), value, Long::sum);
      }
    }
  }

  private synchronized void recordCounterNames(SparkPlan plan) {
    if (plan instanceof BatchScanExec scan) {
      asJava(scan.customMetrics())
          .forEach((name, metric) -> namesByAccumulatorId.put(metric.id(), name));
    } else if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      // The final plan omits a stage that ran and returned no rows.
      recordCounterNames(adaptive.inputPlan());
      recordCounterNames(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      recordCounterNames(stage.plan());
    }
    asJava(plan.children()).forEach(this::recordCounterNames);
    asJava(plan.subqueries()).forEach(this::recordCounterNames);
  }

  private void awaitPendingEvents() {
    try {
      context.listenerBus().waitUntilEmpty(EVENT_TIMEOUT_MILLIS);
    } catch (TimeoutException e) {
      throw new IllegalStateException(
          "Cannot get task metrics: Spark did not deliver its events within %d ms."
              .formatted(EVENT_TIMEOUT_MILLIS),
          e);
    }
  }
}
