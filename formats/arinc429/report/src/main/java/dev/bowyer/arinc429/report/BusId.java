package dev.bowyer.arinc429.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import java.util.Comparator;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a bus. A field is null if the container omits it or a definition matches any value.
 */
record BusId(@Nullable Integer channel, @Nullable Integer number) implements Comparable<BusId> {
  private static final Comparator<BusId> ORDER =
      comparing(BusId::channel, nullsFirst(naturalOrder()))
          .thenComparing(BusId::number, nullsFirst(naturalOrder()));

  static BusId fromRow(Row row) {
    return new BusId(row.getAs("channel"), row.getAs("bus"));
  }

  /** Returns whether a definition for this bus applies to the {@code recorded} bus. */
  boolean matchesBus(BusId recorded) {
    return (channel == null || channel.equals(recorded.channel))
        && (number == null || number.equals(recorded.number));
  }

  @Override
  public int compareTo(BusId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    String text =
        (channel == null ? "" : "ch " + channel) + (number == null ? "" : " bus " + number);
    return text.isEmpty() ? "any bus" : text.strip();
  }
}
