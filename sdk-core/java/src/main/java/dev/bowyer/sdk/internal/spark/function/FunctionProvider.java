package dev.bowyer.sdk.internal.spark.function;

import java.util.List;

/** A source that has SQL functions. */
public interface FunctionProvider {
  /** Returns the functions, without loading a native library. */
  List<SqlFunction> createSqlFunctions();
}
