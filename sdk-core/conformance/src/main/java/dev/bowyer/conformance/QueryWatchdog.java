package dev.bowyer.conformance;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Runs queries on another thread, so that one that never ends fails its test. */
final class QueryWatchdog {
  static final String REMEDY =
      "make every loop of the decoder advance, also where a length or count is 0.";

  private static final String JOB_GROUP = "bowyer-conformance";

  private final Duration timeout;
  private boolean hung;

  QueryWatchdog(Duration timeout) {
    this.timeout = timeout;
  }

  /**
   * Returns the query's result.
   *
   * @param description completes "Reading ..."
   * @throws ExecutionException if the query fails
   */
  <T> T run(SparkSession spark, String description, Callable<T> query) throws ExecutionException {
    assumeFalse(hung, "An earlier query hangs, and may still hold one of Spark's cores.");
    FutureTask<T> task =
        new FutureTask<>(() -> {
          SparkSession.setActiveSession(spark);
          spark.sparkContext().setJobGroup(JOB_GROUP, description, true);
          return query.call();
        });
    Thread thread = new Thread(task, JOB_GROUP);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (TimeoutException e) {
      hung = true;
      String stacks = getTaskStacks();
      spark.sparkContext().cancelJobGroup(JOB_GROUP);
      throw new AssertionError(
          """
          Reading %s did not end within %d s.
          Fix: %s
          Spark's tasks were here:
          %s\
          """
              .formatted(description, timeout.toSeconds(), REMEDY, stacks));
    }
  }

  private static String getTaskStacks() {
    return formatStacks(
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("Executor task launch worker for")));
  }

  static String formatStacks(Stream<Thread> threads) {
    return threads
        .distinct()
        .flatMap(thread -> Arrays.stream(thread.getStackTrace()).limit(12))
        .map(frame -> "  " + frame)
        .collect(joining("\n"));
  }
}
