package dev.bowyer.sdk.internal.spark.task;

import dev.bowyer.sdk.Counter;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** A counter in the Spark UI. */
public final class CounterMetric extends CustomSumMetric {
  /** One task's count. */
  public record Value(String name, long value) implements CustomTaskMetric {}

  private final Counter counter;

  /** For Spark, which creates one by reflection only to add up the tasks' values. */
  public CounterMetric() {
    this(new Counter("", ""));
  }

  public CounterMetric(Counter counter) {
    this.counter = counter;
  }

  public static String getLabel(Counter counter) {
    return counter.name().replace('_', ' ');
  }

  @Override
  public String name() {
    return counter.name();
  }

  @Override
  public String description() {
    return getLabel(counter);
  }
}
