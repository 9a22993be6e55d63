package dev.bowyer.cli.core;

import static java.util.Objects.requireNonNullElse;

import dev.bowyer.sdk.CorruptInputException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Extracts the message for the user from an exception and its causes. */
final class ErrorMessages {
  private ErrorMessages() {}

  /** Returns the message of the outermost exception that does more than wrap its cause. */
  static String getMessage(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    if (chain.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      return "The JVM ran out of memory. Increase its heap, as in BOWYER_JAVA_OPTS=-Xmx8g.";
    }
    Throwable cause =
        chain.stream().filter(e -> !isWrapper(e)).findFirst().orElse(chain.get(chain.size() - 1));
    String message = requireNonNullElse(cause.getMessage(), cause.toString()).strip();
    if (cause instanceof SparkThrowable) {
      // The remaining lines contain the query plan or the query text.
      return message
          .lines()
          .findFirst()
          .orElse(message)
          .replaceFirst("^\\[[A-Z_.0-9]+] ", "")
          .replaceFirst(" SQLSTATE: \\w+", "")
          .replaceFirst(";$", "");
    }
    if (cause instanceof Error) {
      return cause.toString();
    }
    return isReadRejection(cause) ? message + "\nSet a read option with -o KEY=VALUE." : message;
  }

  /** Returns whether a connector's relocated SDK rejected the input or the options. */
  private static boolean isReadRejection(Throwable e) {
    return (e instanceof IllegalArgumentException
            || e.getClass().getSimpleName().equals(CorruptInputException.class.getSimpleName()))
        && Stream.of(e.getStackTrace())
            .limit(1)
            .anyMatch(frame -> frame.getClassName().contains(".shaded.bowyer."));
  }

  private static boolean isWrapper(Throwable e) {
    return e instanceof SparkException
        || e instanceof ReflectiveOperationException
        || (e instanceof AnalysisException && e.getCause() instanceof IllegalArgumentException)
        || hasNoOwnMessage(e);
  }

  /** {@link Throwable#Throwable(Throwable)} uses the cause's string form as the message. */
  private static boolean hasNoOwnMessage(Throwable e) {
    return e.getMessage() == null || e.getMessage().equals(String.valueOf(e.getCause()));
  }
}
