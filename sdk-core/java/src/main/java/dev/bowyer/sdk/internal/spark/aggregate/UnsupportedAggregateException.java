package dev.bowyer.sdk.internal.spark.aggregate;

/** An aggregate cannot be pushed down, so Spark computes it. The message is the reason. */
public final class UnsupportedAggregateException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnsupportedAggregateException(String reason) {
    super(reason, null, false, false);
  }
}
