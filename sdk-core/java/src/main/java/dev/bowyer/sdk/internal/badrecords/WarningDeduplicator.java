package dev.bowyer.sdk.internal.badrecords;

import java.util.LinkedHashSet;
import java.util.Set;

/** Tracks the latest warnings of this JVM, so that each is logged once for a query. */
final class WarningDeduplicator {
  private static final int MAX_WARNING_COUNT = 1000;
  private static final Set<String> LOGGED = new LinkedHashSet<>();

  private WarningDeduplicator() {}

  static synchronized boolean isNew(ScanExecution execution, String message) {
    if (LOGGED.size() == MAX_WARNING_COUNT) {
      LOGGED.remove(LOGGED.iterator().next());
    }
    return LOGGED.add(execution.id() + message);
  }
}
