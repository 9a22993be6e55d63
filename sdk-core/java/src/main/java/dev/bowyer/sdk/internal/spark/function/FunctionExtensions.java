package dev.bowyer.sdk.internal.spark.function;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/**
 * Spark's {@code ServiceLoader} entry point. Each connector's jar has a relocated copy.
 *
 * <p>Spark logs a failure of {@link #apply} and continues. Spark 4.0 does not catch a failure to
 * load this class, so it refers to as few other classes as possible.
 */
public final class FunctionExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    FunctionRegistrar.injectFunctions(extensions);
    return BoxedUnit.UNIT;
  }
}
