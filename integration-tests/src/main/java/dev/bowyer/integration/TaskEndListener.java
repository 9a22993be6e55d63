package dev.bowyer.integration;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.function.Executable;

/** Collects the outcome of every task attempt. */
final class TaskEndListener extends SparkListener {
  private final Queue<SparkListenerTaskEnd> events = new ConcurrentLinkedQueue<>();

  private TaskEndListener() {}

  /** Runs an action, waits for all of its task attempts to end, and returns their events. */
  static List<SparkListenerTaskEnd> collectEvents(SparkSession spark, Executable action)
      throws Throwable {
    Polling.waitUntilIdle(spark);
    TaskEndListener listener = new TaskEndListener();
    spark.sparkContext().addSparkListener(listener);
    try {
      action.execute();
      Polling.waitUntilIdle(spark);
    } finally {
      spark.sparkContext().removeSparkListener(listener);
    }
    return List.copyOf(listener.events);
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    events.add(event);
  }
}
