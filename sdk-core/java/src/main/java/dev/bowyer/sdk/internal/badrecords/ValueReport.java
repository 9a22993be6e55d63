package dev.bowyer.sdk.internal.badrecords;

import dev.bowyer.sdk.CorruptInputException;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.internal.badrecords.TaskOutputFiles.Kind;
import dev.bowyer.sdk.internal.io.MemoryInput;
import dev.bowyer.sdk.internal.options.ParseMode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Report} of the values that a function decodes in one task. It applies the user's mode
 * to corrupt data. A function has no metrics, so counters are discarded.
 */
public final class ValueReport implements Report {
  private static final Logger LOG = LoggerFactory.getLogger(ValueReport.class);

  /** Bounds the log, because each of millions of values may have its own warning. */
  private static final int MAX_WARNING_COUNT = 20;

  /** The number of leading bytes by which an error identifies a value. */
  private static final int PREFIX_LENGTH = 32;

  private final String functionName;
  private final ParseMode mode;
  private final Queue<CorruptRange> pending = new ArrayDeque<>();
  private final Set<String> warnings = new HashSet<>();
  private MemoryInput value = new MemoryInput("", ByteBuffer.allocate(0));
  private long droppedCount;
  private String firstDroppedReason = "";

  public ValueReport(String functionName, ParseMode mode) {
    this.functionName = functionName;
    this.mode = mode;
  }

  /** Sets the value to which the following reports refer. */
  public void beginValue(MemoryInput value) {
    this.value = value;
    pending.clear();
  }

  @Override
  public void count(Counter counter, long amount) {}

  @Override
  public void badRecord(long offset, long length, String reason) {
    pending.add(new CorruptRange(Kind.BAD_RECORDS, offset, length, reason, false));
  }

  @Override
  public void badFile(String reason) {
    pending.add(new CorruptRange(Kind.BAD_FILES, 0, value.length(), reason, false));
  }

  @Override
  public void harmlessDamage(long offset, long length, String reason) {
    warn("At offset %s of a value: %s.".formatted(offset, reason));
  }

  @Override
  public void warn(String message) {
    if (warnings.size() < MAX_WARNING_COUNT && warnings.add(message)) {
      LOG.warn("{}: {}", functionName, message);
    }
  }

  @Override
  public boolean wantsBatch() {
    return !pending.isEmpty();
  }

  /** See {@link BadRecordHandler#processPending}. */
  public @Nullable String processPending() throws IOException {
    for (CorruptRange range; (range = pending.poll()) != null; ) {
      if (mode == ParseMode.PERMISSIVE) {
        return range.createEntry(value).toString();
      } else if (mode == ParseMode.FAILFAST) {
        throw CorruptInputException.forValue(
            describeValue(), value.path(), range.offset(), range.length(), range.reason());
      } else if (droppedCount++ == 0) {
        firstDroppedReason = range.reason();
      }
    }
    return null;
  }

  /** Logs how much corrupt data was skipped, if any. */
  public void logDroppedCount() {
    if (droppedCount > 0) {
      LOG.warn(
          "{} skipped {} corrupt records or values. The first: {}",
          functionName,
          droppedCount,
          firstDroppedReason);
    }
  }

  private String describeValue() {
    byte[] prefix = new byte[(int) Math.min(value.length(), PREFIX_LENGTH)];
    value.read(0, ByteBuffer.wrap(prefix));
    return "an argument of %s that has %s bytes and starts with X'%s'"
        .formatted(functionName, value.length(), HexFormat.of().withUpperCase().formatHex(prefix));
  }
}
