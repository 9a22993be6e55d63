package dev.bowyer.sdk.internal.badrecords;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bowyer.sdk.CorruptInputException;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.internal.badrecords.TaskOutputFiles.Kind;
import dev.bowyer.sdk.internal.io.FileSplit;
import dev.bowyer.sdk.internal.io.HadoopInput;
import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.options.ParseMode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Report} of one split. It applies the user's mode to corrupt data. */
public final class BadRecordHandler implements Report {
  private static final Logger LOG = LoggerFactory.getLogger(BadRecordHandler.class);

  private static final int MAX_PENDING_DROPPED = 1024;

  private final TaskResources task;
  private final FileSplit split;
  private final List<Counter> counters;
  private final long[] counts;
  private final Queue<CorruptRange> pending = new ArrayDeque<>();

  /** Separate from the decoder's input, so that neither makes the other seek backward. */
  private final HadoopInput sampleInput;

  public BadRecordHandler(TaskResources task, FileSplit split) throws IOException {
    this.task = task;
    this.split = split;
    this.counters = task.counters();
    this.counts = new long[counters.size()];
    this.sampleInput = task.fileOpener().open(split.path(), split.fileLength());
  }

  @Override
  public void count(Counter counter, long amount) {
    int index = counters.indexOf(counter);
    if (index < 0) {
      throw new IllegalStateException(counter.name() + " is missing from the source's counters()");
    }
    counts[index] += amount;
  }

  @Override
  public void badRecord(long offset, long length, String reason) {
    pending.add(new CorruptRange(Kind.BAD_RECORDS, offset, length, reason, false));
  }

  @Override
  public void badFile(String reason) {
    pending.add(new CorruptRange(Kind.BAD_FILES, 0, split.fileLength(), reason, false));
  }

  @Override
  public void harmlessDamage(long offset, long length, String reason) {
    pending.add(new CorruptRange(Kind.BAD_RECORDS, offset, length, reason, true));
  }

  @Override
  public void warn(String message) {
    if (WarningDeduplicator.isNew(task.execution(), message)) {
      LOG.warn("{}", message);
    }
  }

  @Override
  public boolean wantsBatch() {
    return pending.size() >= maxPendingCount();
  }

  /** Returns how many bad records end a batch. 1 keeps them in order among the rows. */
  public int maxPendingCount() {
    return task.options().mode() == ParseMode.DROPMALFORMED ? MAX_PENDING_DROPPED : 1;
  }

  /**
   * Processes the pending bad records, up to the first that becomes a row.
   *
   * @return the entry of that row, or null if no bad record is pending
   * @throws CorruptInputException if the mode is {@code FAILFAST}
   */
  public @Nullable String processPending() throws IOException {
    CommonOptions options = task.options();
    for (CorruptRange range; (range = pending.poll()) != null; ) {
      String path = split.path().toString();
      count(CommonCounters.SKIPPED_BYTES, range.length());
      if (range.harmless()) {
        LOG.warn("{} at offset {}: {}.", path, range.offset(), range.reason());
      } else {
        boolean wholeFile = range.kind() == Kind.BAD_FILES;
        count(wholeFile ? CommonCounters.BAD_FILES : CommonCounters.BAD_RECORDS, 1);
        if (options.mode() == ParseMode.PERMISSIVE) {
          return range.createEntry(sampleInput).toString();
        } else if (options.mode() == ParseMode.FAILFAST) {
          throw wholeFile
              ? CorruptInputException.forFile(path, range.reason())
              : CorruptInputException.forRecord(
                  path, range.offset(), range.length(), range.reason());
        }
      }
      if (options.badRecordsPath() != null) {
        task.outputFiles().writeEntry(range.kind(), range.createEntry(sampleInput));
      }
    }
    return null;
  }

  /** Returns the current value of the task's counter with this index. */
  public long getCount(int index) {
    return counts[index];
  }

  /** Writes the split's metrics. It is partial if the query stopped early, as under a limit. */
  public void finishSplit(boolean partial) throws IOException {
    sampleInput.close();
    task.outputFiles().endSplit(partial);
    if (task.options().metricsPath() != null) {
      ObjectNode line = createPathNode();
      line.put("start", split.start()).put("length", split.length()).put("partial", partial);
      for (int i = 0; i < counts.length; i++) {
        line.put(counters.get(i).name(), counts[i]);
      }
      task.outputFiles().writeEntry(Kind.METRICS, line);
    }
  }

  private ObjectNode createPathNode() {
    return JsonNodeFactory.instance.objectNode().put("path", split.path().toString());
  }
}
