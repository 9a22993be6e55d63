package dev.bowyer.sdk.testing;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.testing.Read.Damage;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds everything that a task reports to an {@link Outcome}. */
final class CollectingReport implements Report {
  private final Outcome outcome;
  private final long fileLength;
  private final @Nullable List<Counter> counters;
  private int processedDamageCount;

  /** {@code counters} is null if the source is not known. */
  CollectingReport(Outcome outcome, long fileLength, @Nullable List<Counter> counters) {
    this.outcome = outcome;
    this.fileLength = fileLength;
    this.counters = counters;
    if (counters != null) {
      counters.forEach(counter -> count(counter, 0));
    }
  }

  /** Resets {@link #wantsBatch}, after the task has returned a batch. */
  void markProcessed() {
    processedDamageCount = outcome.damage().size();
  }

  @Override
  public void count(Counter counter, long amount) {
    if (counters != null && !counters.contains(counter)) {
      throw new IllegalStateException(
          "Counter " + counter.name() + " is missing from the source's counters().");
    }
    outcome.counts().merge(counter.name(), amount, Long::sum);
  }

  @Override
  public void badRecord(long offset, long length, String reason) {
    outcome.damage().add(new Damage(offset, length, reason, false));
  }

  @Override
  public void badFile(String reason) {
    badRecord(0, fileLength, reason);
  }

  @Override
  public void harmlessDamage(long offset, long length, String reason) {
    outcome.damage().add(new Damage(offset, length, reason, true));
  }

  @Override
  public void warn(String message) {
    outcome.warnings().add(message);
  }

  @Override
  public boolean wantsBatch() {
    return outcome.damage().size() > processedDamageCount;
  }
}
