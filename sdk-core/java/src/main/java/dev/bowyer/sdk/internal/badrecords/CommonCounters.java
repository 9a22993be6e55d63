package dev.bowyer.sdk.internal.badrecords;

import dev.bowyer.sdk.Counter;
import java.util.List;
import java.util.stream.Stream;

/** The counters that every format has. */
public final class CommonCounters {
  static final Counter BAD_RECORDS = new Counter("bad_records", "Corrupt records and byte ranges.");
  static final Counter BAD_FILES = new Counter("bad_files", "Files of which no row is readable.");
  static final Counter SKIPPED_BYTES = new Counter("skipped_bytes", "The bytes of corrupt data.");

  private CommonCounters() {}

  /** Returns {@code formatCounters}, followed by the common counters. */
  public static List<Counter> appendTo(List<Counter> formatCounters) {
    return Stream.concat(formatCounters.stream(), Stream.of(BAD_RECORDS, BAD_FILES, SKIPPED_BYTES))
        .toList();
  }
}
