package dev.bowyer.examples.dataflash.parser;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.text.ParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses a binary DataFlash log, which is a sequence of messages. A message is the bytes A3 95, a
 * type ID and a body. The {@code FMT} messages, of type 128, define the bodies of the other types.
 * There is no checksum. After corrupt data, parsing continues at the next header of a known type.
 */
public final class LogParser {
  private static final int SYNC_MARKER = 0xA395;
  private static final int HEADER_LENGTH = 3;
  private static final int FMT_ID = 128;

  /** Receives the content of a log, in file order. */
  public interface Listener {
    /** Returns the handler for the messages of a newly defined type. */
    MessageHandler onDefinition(MessageFormat format);

    void onCorruptRange(long offset, long length, String reason);
  }

  /** Receives the messages of one type. */
  public interface MessageHandler {
    /** {@code body} is valid only during the call. */
    void onMessage(ByteBuffer body);
  }

  private record MessageType(MessageFormat format, MessageHandler handler) {}

  private final InputStream input;
  private final Listener listener;
  private final @Nullable MessageType[] typeById = new MessageType[256];
  private final Map<Integer, String> definitionErrorById = new HashMap<>();
  private final byte[] bodyBytes = new byte[256];
  private final ByteBuffer body = ByteBuffer.wrap(bodyBytes).order(LITTLE_ENDIAN);

  /** The number of bytes that have been read. */
  private long offset;

  /** Creates a parser. {@code input} should be buffered. */
  public LogParser(InputStream input, Listener listener) {
    this.input = input;
    this.listener = listener;
  }

  /** Returns whether {@code head} starts with a {@code FMT} message, as a log does. */
  public static boolean startsWithDefinition(byte[] head) {
    return head.length >= Integer.BYTES
        && ByteBuffer.wrap(head).getInt() >>> 8 == (SYNC_MARKER << 8 | FMT_ID);
  }

  /** Parses the input to its end. */
  public void parseLog() throws IOException {
    for (int id; (id = readHeader()) >= 0; ) {
      MessageType type = typeById[id];
      if (type == null) {
        type = defineType(FMT_ID, MessageFormat.FMT);
      }
      int count = input.readNBytes(bodyBytes, 0, type.format().bodyLength());
      if (count < type.format().bodyLength()) {
        String reason = "the file is truncated inside a message of type " + type.format().name();
        listener.onCorruptRange(offset - HEADER_LENGTH, (long) HEADER_LENGTH + count, reason);
        return;
      }
      offset += count;
      type.handler().onMessage(body);
      if (id == FMT_ID) {
        parseDefinition();
      }
    }
  }

  /** Reads up to the next header of a known type, and returns its ID, or -1 at the end. */
  private int readHeader() throws IOException {
    long start = offset;
    int firstBytes = -1;
    int lastBytes = 0;
    for (int next; (next = input.read()) >= 0; ) {
      lastBytes = (lastBytes << 8 | next) & 0xFFFFFF;
      if (++offset - start == HEADER_LENGTH) {
        firstBytes = lastBytes;
      }
      if (lastBytes >> 8 == SYNC_MARKER && (typeById[next] != null || next == FMT_ID)) {
        reportSkipped(start, offset - HEADER_LENGTH, firstBytes);
        return next;
      }
    }
    reportSkipped(start, offset, firstBytes);
    return -1;
  }

  /** {@code header} is the first three bytes from {@code start}, or -1 if there are fewer. */
  private void reportSkipped(long start, long end, int header) {
    if (start < end) {
      listener.onCorruptRange(start, end - start, describeInvalidHeader(start, header));
    }
  }

  private String describeInvalidHeader(long start, int header) {
    if (header < 0) {
      return "the file is truncated inside a message header";
    } else if (header >> 8 == SYNC_MARKER) {
      int id = header & 0xFF;
      return definitionErrorById.getOrDefault(id, "no FMT message defines the message type " + id);
    }
    return start == 0
        ? "there is no message header. Expected a binary log (.bin), not a text or telemetry log"
        : "there is no message header";
  }

  /** An invalid definition loses no data by itself. Its messages are reported, if there are any. */
  private void parseDefinition() {
    List<Field> fields = MessageFormat.FMT.fields();
    int id = (int) fields.get(0).readInteger(body);
    if (id == FMT_ID) {
      return;
    }
    int bodyLength = (int) fields.get(1).readInteger(body) - HEADER_LENGTH;
    String name = fields.get(2).readText(body);
    String codes = fields.get(3).readText(body);
    String labels = fields.get(4).readText(body);
    try {
      defineType(id, MessageFormat.parse(name, bodyLength, codes, labels));
    } catch (ParseException e) {
      typeById[id] = null;
      definitionErrorById.put(id, "the message type " + e.getMessage());
    }
  }

  private MessageType defineType(int id, MessageFormat format) {
    MessageType type = new MessageType(format, listener.onDefinition(format));
    typeById[id] = type;
    return type;
  }
}
