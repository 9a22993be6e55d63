package dev.bowyer.integration;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Awaitility, configured for use in a Spark driver or task. */
final class Polling {
  private Polling() {}

  static ConditionFactory await(String description) {
    return Awaitility.await(description)
        .atMost(Duration.ofMinutes(10))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .pollInSameThread()
        // Otherwise Awaitility replaces the JVM's uncaught exception handler, which Spark uses.
        .dontCatchUncaughtExceptions();
  }

  /** Waits until no task is running and the listeners have received every event. */
  static void waitUntilIdle(SparkSession spark) throws TimeoutException {
    SparkContext context = spark.sparkContext();
    // The status tracker is a listener, and may not have received a task's start event yet.
    context.listenerBus().waitUntilEmpty();
    await("no task is running")
        .until(() ->
            Arrays.stream(context.statusTracker().getExecutorInfos())
                .allMatch(executor -> executor.numRunningTasks() == 0));
    context.listenerBus().waitUntilEmpty();
  }
}
