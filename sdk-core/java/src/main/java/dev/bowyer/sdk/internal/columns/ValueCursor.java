package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.ValueWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Directs each value to the next buffer: of a row's columns, or of the innermost nested value. */
public class ValueCursor implements ValueWriter {
  private static final ColumnBuffer[] NO_BUFFERS = {};

  /** The values that are begun and not ended, outermost first. */
  private final NestedBuffer[] openValues = new NestedBuffer[ColumnTypes.MAX_DEPTH];

  /** For each open value, the {@link #index} that follows it. */
  private final int[] resumeIndices = new int[ColumnTypes.MAX_DEPTH];

  private int depth;
  private ColumnBuffer[] columns = NO_BUFFERS;

  /** The children of the innermost open value, or else {@link #columns}. */
  private ColumnBuffer[] buffers = NO_BUFFERS;

  private int index;

  /** Handles a value that its type cannot hold. If it returns, the next value can be written. */
  protected void rejectValue(BadRecordException error) {
    throw error;
  }

  /** Positions the cursor before the first column of {@code builder}. */
  protected final void startColumns(BatchBuilder builder) {
    moveTo(builder.getColumns());
  }

  /** Positions the cursor inside a new value of the nested {@code column}. */
  public final void startNestedValue(ColumnBuffer column) {
    checkComplete();
    reset();
    push((NestedBuffer) column);
  }

  /** Abandons the current position. No value can be written until the next start. */
  public final void reset() {
    moveTo(NO_BUFFERS);
  }

  /** Checks that every column has been written, and every nested value has been ended. */
  public final void checkComplete() {
    if (depth > 0) {
      throw new DecoderUsageException(
          "The value of " + openValues[depth - 1].path + " is not complete. Call end().");
    } else if (index < buffers.length) {
      throw createMissingValueError(buffers[index]);
    }
  }

  @Override
  public final void appendNull() {
    ColumnBuffer buffer = advance();
    if (index == 1 && depth > 0 && openValues[depth - 1] instanceof ListBuffer list) {
      if (list.isMap()) {
        rejectValue(buffer.createValueError("is null"));
      }
    }
  }

  @Override
  public final void append(boolean value) {
    advance().setBoolean(value);
  }

  @Override
  public final void append(long value) {
    try {
      advance().setLong(value);
    } catch (BadRecordException e) {
      rejectValue(e);
    }
  }

  @Override
  public final void append(float value) {
    advance().setFloat(value);
  }

  @Override
  public final void append(double value) {
    advance().setDouble(value);
  }

  @Override
  public final void append(@Nullable BigDecimal value) {
    if (value == null) {
      appendNull();
      return;
    }
    try {
      advance().setDecimal(value);
    } catch (BadRecordException e) {
      rejectValue(e);
    }
  }

  @Override
  public final void append(@Nullable String value) {
    if (value == null) {
      appendNull();
    } else {
      advance().setString(value);
    }
  }

  @Override
  public final void append(byte @Nullable [] value) {
    if (value == null) {
      appendNull();
    } else {
      append(ByteBuffer.wrap(value), 0, value.length);
    }
  }

  @Override
  public final void append(ByteBuffer bytes, int start, int length) {
    try {
      advance().setBytes(bytes, start, length);
    } catch (BadRecordException e) {
      rejectValue(e);
    }
  }

  @Override
  public final void begin() {
    ColumnBuffer buffer = advance();
    if (!(buffer instanceof NestedBuffer nested)) {
      throw buffer.createTypeError("a nested value");
    }
    push(nested);
  }

  @Override
  public final void end() {
    if (depth == 0) {
      throw new DecoderUsageException("Cannot end a nested value: none is begun. Call begin().");
    }
    int writtenCount = index;
    depth--;
    index = resumeIndices[depth];
    buffers = depth == 0 ? columns : openValues[depth - 1].children;
    try {
      openValues[depth].endValue(writtenCount);
    } catch (BadRecordException e) {
      rejectValue(e);
    }
  }

  static DecoderUsageException createMissingValueError(ColumnBuffer buffer) {
    return new DecoderUsageException(
        "No value was written for " + buffer.path + ". Call appendNull() for a missing value.");
  }

  @SuppressWarnings("ReferenceEquality") // The check costs less than two write barriers.
  private void moveTo(ColumnBuffer[] newColumns) {
    if (columns != newColumns || buffers != newColumns) {
      columns = newColumns;
      buffers = newColumns;
    }
    depth = 0;
    index = 0;
  }

  private void push(NestedBuffer value) {
    value.beginValue();
    openValues[depth] = value;
    resumeIndices[depth] = index;
    depth++;
    buffers = value.children;
    index = 0;
  }

  private ColumnBuffer advance() {
    if (index == buffers.length) {
      startNextEntry();
    }
    return buffers[index++];
  }

  private void startNextEntry() {
    if (depth == 0 || !(openValues[depth - 1] instanceof ListBuffer list)) {
      throw new DecoderUsageException(
          index == 0
              ? "Cannot write a value: no row or nested value with fields is started."
              : "Cannot write a value after the last field, " + buffers[index - 1].path + ".");
    }
    list.endEntry();
    index = 0;
  }
}
