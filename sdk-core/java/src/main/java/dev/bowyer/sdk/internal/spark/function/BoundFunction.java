package dev.bowyer.sdk.internal.spark.function;

import dev.bowyer.sdk.internal.options.ResolvedOptions;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SqlFunction} with validated options. It is plain data, which the tasks receive. Calls
 * with equal names, arguments, options and row types must give equal results.
 */
public interface BoundFunction extends Serializable {
  /** Evaluates calls, from one thread at a time. It owns all off-heap memory. */
  interface Evaluator extends AutoCloseable {
    /**
     * Returns the rows for an argument in Catalyst's representation, or null. They must stay valid
     * after later calls and after {@link #close}.
     */
    @Nullable ArrayData evaluate(Object argument);

    @Override
    void close();
  }

  ResolvedOptions options();

  /** Returns the type of the result's elements. */
  StructType rowType();

  /** Returns the expression whose values the evaluator receives in place of {@code argument}. */
  default Expression rewriteArgument(Expression argument) {
    return argument;
  }

  /** Creates an evaluator: one in each task, or on the driver for a local relation. */
  Evaluator createEvaluator();
}
