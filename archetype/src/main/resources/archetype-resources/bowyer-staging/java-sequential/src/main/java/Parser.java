package ${package};

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A parser of device logs that depends on neither Arrow nor Bowyer. Replace it with your own.
 *
 * <p>A log defines its own tables. It is the four bytes {@code BLOG}, and then any number of
 * messages. Numbers are little-endian.
 *
 * <pre>
 * 1         the kind: T for a table's definition, or R for a row
 * 1         the table's ID
 * 2         the length of the body
 * the rest  the body
 * </pre>
 *
 * <p>The body of a definition is UTF-8 text, such as {@code events time:time message:text}: the
 * table's name and then its fields, separated by spaces. The body of a row is the value of each
 * field.
 *
 * <p>The synthetic sample has the tables {@code readings} (1,000 rows) and {@code events} (10 rows).
 */
final class Parser {
  private static final byte[] MAGIC = {'B', 'L', 'O', 'G'};

  enum FieldType {
    /** {@code time}, 8 bytes: microseconds since 1970. The value is a Long. */
    TIME,
    /** {@code u16}, 2 bytes. The value is an Integer. */
    INTEGER,
    /** {@code f64}, 8 bytes, which are NaN if there is no value. The value is a Double, or null. */
    DOUBLE,
    /** {@code text}: a length byte, and that many bytes of UTF-8. The value is a String. */
    TEXT,
    /** {@code f32[]}: a count byte, and that many floats of 4 bytes. The value is a float array. */
    FLOATS
  }

  record Field(String name, FieldType type) {}

  sealed interface Message {}

  record Definition(int tableId, String name, List<Field> fields) implements Message {}

  record Row(int tableId, List<Object> values) implements Message {}

  private final DataInputStream input;
  private final Map<Integer, List<Field>> fieldsByTableId = new HashMap<>();

  /** Reads the header of the log. */
  Parser(InputStream input) throws IOException {
    this.input = new DataInputStream(input);
    if (!startsWithMagic(input.readNBytes(MAGIC.length))) {
      throw new IOException("the file does not start with BLOG");
    }
  }

  static boolean startsWithMagic(byte[] head) {
    return Arrays.equals(Arrays.copyOf(head, MAGIC.length), MAGIC);
  }

  /** Returns the next message, or null at the end of the log. */
  Message readMessage() throws IOException {
    int kind = input.read();
    if (kind < 0) {
      return null;
    }
    int tableId = input.readUnsignedByte();
    byte[] bytes = new byte[Short.toUnsignedInt(Short.reverseBytes(input.readShort()))];
    input.readFully(bytes);
    ByteBuffer body = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    return switch (kind) {
      case 'T' -> parseDefinition(tableId, body);
      case 'R' -> parseRow(tableId, body);
      default -> throw new IOException("unknown message kind 0x%02x".formatted(kind));
    };
  }

  private Definition parseDefinition(int tableId, ByteBuffer body) throws IOException {
    String[] words = readText(body, body.remaining()).split(" ", -1);
    List<Field> fields = new ArrayList<>();
    for (int i = 1; i < words.length; i++) {
      fields.add(parseField(words[i]));
    }
    fieldsByTableId.put(tableId, fields);
    return new Definition(tableId, words[0], fields);
  }

  private static Field parseField(String text) throws IOException {
    String[] parts = text.split(":", 2);
    FieldType type =
        switch (parts.length == 2 ? parts[1] : "") {
          case "time" -> FieldType.TIME;
          case "u16" -> FieldType.INTEGER;
          case "f64" -> FieldType.DOUBLE;
          case "text" -> FieldType.TEXT;
          case "f32[]" -> FieldType.FLOATS;
          default -> throw new IOException("invalid field definition '" + text + "'");
        };
    return new Field(parts[0], type);
  }

  private Row parseRow(int tableId, ByteBuffer body) throws IOException {
    List<Field> fields = fieldsByTableId.get(tableId);
    if (fields == null) {
      throw new IOException("table ID " + tableId + " is not defined");
    }
    List<Object> values = new ArrayList<>();
    try {
      for (Field field : fields) {
        values.add(parseValue(field.type(), body));
      }
    } catch (BufferUnderflowException e) {
      throw new IOException("the row is shorter than its fields", e);
    }
    if (body.hasRemaining()) {
      throw new IOException("the row is longer than its fields");
    }
    return new Row(tableId, values);
  }

  private static Object parseValue(FieldType type, ByteBuffer body) throws IOException {
    return switch (type) {
      case TIME -> body.getLong();
      case INTEGER -> Short.toUnsignedInt(body.getShort());
      case DOUBLE -> {
        double value = body.getDouble();
        yield Double.isNaN(value) ? null : value;
      }
      case TEXT -> readText(body, Byte.toUnsignedInt(body.get()));
      case FLOATS -> {
        float[] values = new float[Byte.toUnsignedInt(body.get())];
        for (int i = 0; i < values.length; i++) {
          values[i] = body.getFloat();
        }
        yield values;
      }
    };
  }

  private static String readText(ByteBuffer body, int length) throws IOException {
    byte[] utf8 = new byte[length];
    body.get(utf8);
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
    } catch (CharacterCodingException e) {
      throw new IOException("the text is not UTF-8", e);
    }
  }
}
