package dev.bowyer.cli.core;

import java.io.PrintWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/**
 * Prints results to standard output and diagnostics to standard error, with control characters
 * escaped.
 */
final class Terminal {
  private static final Pattern CONTROL_CHARACTER =
      Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");
  private static final int MAX_WARNING_COUNT = 50;

  /**
   * Log4j keeps only a weak reference to the context. If it is garbage-collected, the appender is
   * lost and Spark installs its verbose default.
   */
  private static final LoggerContext LOGGER_CONTEXT = LoggerContext.getContext(false);

  private final PrintWriter out;
  private final PrintWriter err;

  Terminal(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  static String escapeControlCharacters(String text) {
    return CONTROL_CHARACTER
        .matcher(text)
        .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
  }

  /** Returns the width in characters that the launcher script detected. A pipe has no limit. */
  int getWidth() {
    int width = Integer.getInteger("bowyer.columns", 0);
    return width > 0 ? width : Integer.MAX_VALUE;
  }

  void printLine(String line) {
    out.println(escapeControlCharacters(line).stripTrailing());
  }

  void printDiagnostic(String line) {
    out.flush();
    err.println("bowyer: " + escapeControlCharacters(line));
  }

  void printStackTrace(Throwable failure) {
    ExceptionUtils.getStackTrace(failure)
        .lines()
        .forEach(line -> err.println(escapeControlCharacters(line.replace("\t", "    "))));
  }

  /**
   * Prints logged warnings as diagnostics. Duplicates are dropped unless {@code verbose} is set.
   */
  void installLogAppender(boolean verbose) {
    Set<String> printed = ConcurrentHashMap.newKeySet();
    AbstractAppender appender =
        new AbstractAppender("terminal", null, null, true, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            String message = event.getMessage().getFormattedMessage();
            if (verbose || (printed.size() < MAX_WARNING_COUNT && printed.add(message))) {
              printDiagnostic(message);
              if (printed.size() == MAX_WARNING_COUNT) {
                printDiagnostic("Further warnings are suppressed. Add --verbose to print them.");
              }
            }
          }
        };
    appender.start();
    LoggerConfig rootLogger = LOGGER_CONTEXT.getConfiguration().getRootLogger();
    rootLogger.removeAppender(appender.getName());
    rootLogger.addAppender(appender, null, null);
    Configurator.setLevel("org.apache", verbose ? Level.WARN : Level.OFF);
  }
}
