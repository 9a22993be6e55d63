package dev.bowyer.sdk;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values in the order of their {@linkplain ColumnType types}. Each call writes the next
 * column, struct field or array element. In a map, keys and values alternate.
 *
 * <pre>{@code
 * writer.begin(); // An array of INT16.
 * for (short sample : samples) {
 *   writer.append(sample);
 * }
 * writer.end();
 * }</pre>
 *
 * <p>A value that its type cannot hold makes a bad record, whichever columns the query selects. A
 * call that does not match the schema is an error in the decoder, and fails the query.
 */
public interface ValueWriter {
  /** Writes a null of any type. */
  void appendNull();

  /** Writes a boolean. */
  void append(boolean value);

  /** Writes an integer, a date, a timestamp, an enum's index or a decimal's unscaled value. */
  void append(long value);

  /** Writes a {@code FLOAT32} or a {@code FLOAT64}. */
  void append(float value);

  /** Writes a {@code FLOAT64}. */
  void append(double value);

  /** Writes a decimal. It is never rounded. */
  void append(@Nullable BigDecimal value);

  /** Writes a string. */
  void append(@Nullable String value);

  /** Writes a binary value, or a string from UTF-8. */
  void append(byte @Nullable [] value);

  /** Writes a binary value, or a string from UTF-8, from {@code length} bytes at {@code index}. */
  void append(ByteBuffer bytes, int index, int length);

  /** Starts an array, a struct or a map. The calls up to {@link #end} write its content. */
  void begin();

  /** Ends the innermost array, struct or map. */
  void end();
}
