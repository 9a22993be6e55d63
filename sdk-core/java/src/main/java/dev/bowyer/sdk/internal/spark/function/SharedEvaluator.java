package dev.bowyer.sdk.internal.spark.function;

import dev.bowyer.sdk.internal.options.ResolvedOptions;
import dev.bowyer.sdk.internal.spark.function.BoundFunction.Evaluator;
import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Owns the {@link Evaluator} of one call, for all the copies that the optimizer makes of its
 * expression. Any thread may use it.
 *
 * <p>Each task deserializes its own instance, whose evaluator is closed when the task ends. The
 * driver evaluates local relations outside any task, so there it is closed once the plan is
 * unreachable.
 */
final class SharedEvaluator implements Function<Object, @Nullable Object>, Serializable {
  private static final long serialVersionUID = 1;
  private static final Cleaner CLEANER = Cleaner.create();

  private final String name;
  private final BoundFunction function;
  private transient @Nullable Evaluator evaluator;

  SharedEvaluator(String name, BoundFunction function) {
    this.name = name;
    this.function = function;
  }

  String getName() {
    return name;
  }

  StructType getRowType() {
    return function.rowType();
  }

  @Override
  public synchronized @Nullable Object apply(Object argument) {
    try {
      return evaluator != null ? evaluator.evaluate(argument) : evaluateFirstCall(argument);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SharedEvaluator that && getIdentity().equals(that.getIdentity());
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }

  private @Nullable Object evaluateFirstCall(Object argument) {
    Evaluator created = function.createEvaluator();
    evaluator = created;
    try {
      return created.evaluate(argument);
    } finally {
      // This comes last, because a task that has already ended calls a new listener immediately.
      TaskContext context = TaskContext.get();
      if (context == null) {
        CLEANER.register(this, created::close);
      } else {
        context.addTaskCompletionListener(
            (TaskCompletionListener) ended -> closeEvaluator(created));
      }
    }
  }

  private synchronized void closeEvaluator(Evaluator created) {
    evaluator = null;
    created.close();
  }

  private List<Object> getIdentity() {
    ResolvedOptions options = function.options();
    return List.of(name, options.fingerprint(), options.sideFileDigests(), function.rowType());
  }
}
