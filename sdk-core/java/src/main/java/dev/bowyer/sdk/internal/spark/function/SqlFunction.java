package dev.bowyer.sdk.internal.spark.function;

import org.apache.spark.sql.types.DataType;

/**
 * A function {@code name(argument [, options])} that returns an array of rows, or null for null.
 *
 * <p>Every new session creates and registers it, so only {@link #bind} may load a library or fail.
 */
public interface SqlFunction {
  String name();

  /** Returns the text of {@code DESCRIBE FUNCTION}. {@code _FUNC_} stands for the name. */
  String usage();

  /**
   * Validates one call, on the driver during analysis.
   *
   * @throws IllegalArgumentException if the argument's type or an option is invalid
   */
  BoundFunction bind(DataType argumentType, FunctionOptions options);
}
