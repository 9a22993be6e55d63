package dev.bowyer.sdk;

import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The byte range, columns and filters of one {@link ReadTask}. The SDK owns and closes everything
 * in it. Later releases may add accessors.
 *
 * <p>The ranges of a file cover it without gap or overlap. A format maps each row to one byte
 * offset, by any rule that depends on the file alone, and reads the rows whose offsets are in its
 * range. It may read bytes outside the range to do so.
 */
public final class ReadRequest {
  private final Input input;
  private final long start;
  private final long end;
  private final List<String> columns;
  private final Map<String, Filter> filters;
  private final int batchSize;
  private final BufferAllocator allocator;
  private final Report report;

  /** Creates a request. The SDK does this for a query, and tests of a decoder can too. */
  public ReadRequest(
      Input input,
      long start,
      long end,
      List<String> columns,
      Map<String, Filter> filters,
      int batchSize,
      BufferAllocator allocator,
      Report report) {
    this.input = input;
    this.start = start;
    this.end = end;
    this.columns = columns;
    this.filters = filters;
    this.batchSize = batchSize;
    this.allocator = allocator;
    this.report = report;
  }

  /** Returns the file. */
  public Input input() {
    return input;
  }

  /** Returns the offset of the range's first byte. */
  public long start() {
    return start;
  }

  /** Returns the exclusive end of the range; {@link Long#MAX_VALUE} for the file's last range. */
  public long end() {
    return end;
  }

  /** Returns the columns that the query needs. A count needs none. */
  public List<String> columns() {
    return columns;
  }

  /** Returns the filters by column, for the columns that {@link FormatReader#filters} accepts. */
  public Map<String, Filter> filters() {
    return filters;
  }

  /** Returns the maximum number of rows that a batch should hold. */
  public int batchSize() {
    return batchSize;
  }

  /** Returns the allocator for the task's vectors. Memory left in it is reported as a leak. */
  public BufferAllocator allocator() {
    return allocator;
  }

  /** Returns the receiver of counts and bad records. */
  public Report report() {
    return report;
  }
}
