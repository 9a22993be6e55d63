package dev.bowyer.sdk.internal.jni;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.sdk.internal.jni.Messages.FunctionSignature;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Rust {@code Function}. Each call appends the arguments in order, and then invokes {@link
 * #call}. Both directions use a reused buffer of the cells that {@code host/jni/cells.rs}
 * describes.
 *
 * <p>The caller must serialize all calls, including {@link #close}.
 */
public final class NativeFunction implements AutoCloseable {
  /** The type of an argument or a column. */
  public enum ScalarType {
    BOOLEAN,
    INT32,
    INT64,
    FLOAT64,
    TEXT
  }

  /**
   * A field of the stored rows.
   *
   * @param typeName for messages
   * @param scalarTypes the types to which the caller can convert it, in order of preference
   */
  public record InputField(String name, String typeName, List<ScalarType> scalarTypes) {}

  /** A field that the function reads. */
  public record Argument(int fieldIndex, ScalarType scalarType) {}

  /** A column of the rows that the function returns. */
  public record Column(String name, ScalarType scalarType) {}

  private static final int CELL_LENGTH = 1 + Long.BYTES;

  private static final byte NULL_TAG = 0;
  private static final byte BOOLEAN_TAG = 1;
  private static final byte INT32_TAG = 2;
  private static final byte INT64_TAG = 3;
  private static final byte FLOAT64_TAG = 4;
  private static final byte TEXT_TAG = 5;
  private static final byte CONSTANT_TAG = 6;

  /** Stands for a buffer that must be requested before its next use. */
  private static final ByteBuffer NO_BUFFER = ByteBuffer.allocateDirect(0);

  private final Bridge bridge;
  private final NativeLog log;
  private final int columnCount;
  private final Function<byte[], Object> textFactory;
  private final List<Argument> arguments;
  private final Object[] constants;
  private long handle;
  private ByteBuffer argumentBuffer = NO_BUFFER;
  private int argumentLength;
  private ByteBuffer resultBuffer = NO_BUFFER;
  private int resultOffset;

  NativeFunction(
      Bridge bridge,
      NativeLog log,
      long handle,
      int columnCount,
      Function<byte[], Object> textFactory) {
    FunctionSignature signature =
        Messages.decode(bridge.getSignature(handle), FunctionSignature.class);
    this.bridge = bridge;
    this.log = log;
    this.handle = handle;
    this.columnCount = columnCount;
    this.textFactory = textFactory;
    this.arguments = signature.arguments();
    this.constants =
        signature.constants().stream()
            .map(text -> textFactory.apply(text.getBytes(UTF_8)))
            .toArray();
  }

  public List<Argument> getArguments() {
    return arguments;
  }

  public void appendNull() {
    appendCell(NULL_TAG, 0);
  }

  public void appendBoolean(boolean value) {
    appendCell(BOOLEAN_TAG, value ? 1 : 0);
  }

  public void appendInt32(int value) {
    appendCell(INT32_TAG, value);
  }

  public void appendInt64(long value) {
    appendCell(INT64_TAG, value);
  }

  public void appendFloat64(double value) {
    appendCell(FLOAT64_TAG, Double.doubleToRawLongBits(value));
  }

  public void appendText(byte[] utf8) {
    appendCell(TEXT_TAG, utf8.length);
    int offset = reserveArgumentBytes(utf8.length);
    argumentBuffer.put(offset, utf8);
  }

  /**
   * Calls the function with the appended arguments. Returns the number of rows to {@linkplain
   * #readRow read}, or -1 if the result is null.
   *
   * @throws IllegalArgumentException if the function rejects an argument
   */
  public int call() {
    argumentLength = 0;
    int resultLength;
    try {
      resultLength = bridge.callFunction(getHandle());
    } catch (RuntimeException | Error e) {
      resultBuffer = NO_BUFFER;
      throw e;
    }
    if (resultLength < 0) {
      return -1;
    }
    if (resultLength > resultBuffer.capacity()) {
      resultBuffer = NO_BUFFER;
      resultBuffer = bridge.getResultBuffer(handle).order(ByteOrder.nativeOrder());
    }
    resultOffset = Integer.BYTES;
    return resultBuffer.getInt(0);
  }

  /** Returns the boxed values of the next row of the last call. */
  public @Nullable Object[] readRow() {
    ByteBuffer buffer = resultBuffer;
    @Nullable Object[] values = new Object[columnCount];
    int offset = resultOffset;
    for (int i = 0; i < values.length; i++) {
      byte tag = buffer.get(offset);
      long payload = buffer.getLong(offset + 1);
      offset += CELL_LENGTH;
      switch (tag) {
        case CONSTANT_TAG -> values[i] = constants[(int) payload];
        case FLOAT64_TAG -> values[i] = Double.longBitsToDouble(payload);
        case INT64_TAG -> values[i] = payload;
        case INT32_TAG -> values[i] = (int) payload;
        case BOOLEAN_TAG -> values[i] = payload != 0;
        case TEXT_TAG -> {
          byte[] utf8 = new byte[(int) payload];
          buffer.get(offset, utf8);
          offset += utf8.length;
          values[i] = textFactory.apply(utf8);
        }
        default -> {}
      }
    }
    resultOffset = offset;
    return values;
  }

  @Override
  public void close() {
    if (handle != 0) {
      long function = handle;
      handle = 0;
      argumentBuffer = NO_BUFFER;
      resultBuffer = NO_BUFFER;
      bridge.closeFunction(function);
      log.forwardRecords();
    }
  }

  private long getHandle() {
    if (handle == 0) {
      throw new IllegalStateException("Cannot use a function after it is closed.");
    }
    return handle;
  }

  private void appendCell(byte tag, long payload) {
    int offset = reserveArgumentBytes(CELL_LENGTH);
    argumentBuffer.put(offset, tag).putLong(offset + 1, payload);
  }

  /** Returns the offset of {@code length} further bytes. It may replace the buffer. */
  private int reserveArgumentBytes(int length) {
    int offset = argumentLength;
    argumentLength = Math.addExact(offset, length);
    if (argumentLength > argumentBuffer.capacity()) {
      argumentBuffer = NO_BUFFER;
      argumentBuffer =
          bridge.resizeArgumentBuffer(getHandle(), argumentLength).order(ByteOrder.nativeOrder());
    }
    return offset;
  }
}
