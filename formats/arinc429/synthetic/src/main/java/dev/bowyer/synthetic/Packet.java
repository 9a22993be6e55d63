package dev.bowyer.synthetic;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds one IRIG 106 Chapter 10 packet, by default with a 32-bit data checksum.
 *
 * <p>An {@code rtc} is a value of the 10 MHz relative time counter. Its low 48 bits are stored.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated on the heap.
public final class Packet {
  public static final int HEADER_BYTES = 24;
  public static final long TICKS_PER_SECOND = 10_000_000;

  /** The type of a video packet. */
  public static final int VIDEO = 0x40;

  /** The type of an Ethernet packet. */
  public static final int ETHERNET = 0x68;

  public static final int RTC_SYNC_ERROR = 0x20;
  public static final int OVERFLOW = 0x10;

  private static final int SECONDARY_HEADER_BYTES = 12;
  private static final int HAS_IEEE_1588_SECONDARY_HEADER = 0x84;
  private static final int TIME_CHANNEL = 1;
  private static final long NTP_SECONDS_AT_1970 = 2_208_988_800L;

  /** The width of the data checksum. */
  public enum Checksum {
    NONE(0, 0),
    BITS_8(1, 1),
    BITS_16(2, 2),
    BITS_32(3, 4);

    private final int flag;
    private final int byteCount;

    Checksum(int flag, int byteCount) {
      this.flag = flag;
      this.byteCount = byteCount;
    }
  }

  private final int type;
  private final int channel;
  private final long rtc;
  private final byte[] body;
  private Checksum checksum = Checksum.BITS_32;
  private int flags;
  private int sequenceNumber;
  private byte @Nullable [] secondaryHeader;

  private Packet(int type, int channel, long rtc, byte[] body) {
    this.type = type;
    this.channel = channel;
    this.rtc = rtc;
    this.body = body;
  }

  /** Returns a packet of any type. The body starts with the channel-specific data word. */
  public static Packet of(int type, int channel, long rtc, byte[] body) {
    return new Packet(type, channel, rtc, body);
  }

  /** Returns a setup record with this TMATS text. */
  public static Packet tmats(String text) {
    byte[] ascii = text.getBytes(US_ASCII);
    return of(0x01, 0, 0, allocateBuffer(4 + ascii.length).putInt(7).put(ascii).array());
  }

  /** Returns a time packet. Its resolution is 10 ms. */
  public static Packet time(long rtc, Instant time, DateForm form) {
    return createTimePacket(rtc, time, form, 0);
  }

  private static Packet createTimePacket(long rtc, Instant time, DateForm form, int format) {
    LocalDateTime utc = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    boolean hasYear = form == DateForm.DATED;
    int leapYearFlag = utc.toLocalDate().isLeapYear() ? 1 << 8 : 0;
    ByteBuffer body = allocateBuffer(hasYear ? 12 : 10);
    body.putInt(1 | format << 4 | leapYearFlag | (hasYear ? 1 << 9 : 0));
    body.put((byte) Bcd.encode(utc.getNano() / 10_000_000)).put((byte) Bcd.encode(utc.getSecond()));
    body.put((byte) Bcd.encode(utc.getMinute())).put((byte) Bcd.encode(utc.getHour()));
    if (hasYear) {
      body.put((byte) Bcd.encode(utc.getDayOfMonth())).put((byte) Bcd.encode(utc.getMonthValue()));
    }
    body.putShort((short) Bcd.encode(hasYear ? utc.getYear() : utc.getDayOfYear()));
    return of(0x11, TIME_CHANNEL, rtc, body.array());
  }

  /** Returns a time packet that the recorder marked as invalid. */
  public static Packet invalidTime(long rtc, Instant time, DateForm form) {
    return createTimePacket(rtc, time, form, 15);
  }

  /** Returns a network time packet in NTP format. */
  public static Packet ntpTime(long rtc, Instant time) {
    // Rounded up, so that a reader that truncates the fraction gets the same nanosecond.
    long fraction = (((long) getNanos(time) << 32) + 999_999_999) / 1_000_000_000;
    return createNetworkTimePacket(rtc, 0, time.getEpochSecond() + NTP_SECONDS_AT_1970, fraction);
  }

  /** Returns a network time packet in PTP format, with no leap seconds added. */
  public static Packet ptpTime(long rtc, Instant time) {
    return createNetworkTimePacket(rtc, 2, time.getEpochSecond(), getNanos(time));
  }

  private static Packet createNetworkTimePacket(long rtc, int format, long seconds, long fraction) {
    ByteBuffer body = allocateBuffer(12).putInt(1 | format << 4);
    return of(0x12, TIME_CHANNEL, rtc, body.putInt((int) seconds).putInt((int) fraction).array());
  }

  /** Returns a packet of ARINC 429 words. */
  public static Packet arinc429(int channel, long rtc, List<BusWord> words) {
    ByteBuffer body = allocateBuffer(4 + 8 * words.size()).putInt(words.size());
    for (BusWord word : words) {
      body.putInt(word.encodeHeader()).putInt(word.word());
    }
    return of(0x38, channel, rtc, body.array());
  }

  /** Returns a packet of ARINC 429 words. */
  public static Packet arinc429(int channel, long rtc, BusWord... words) {
    return arinc429(channel, rtc, List.of(words));
  }

  /** Sets the width of the data checksum. */
  public Packet checksum(Checksum checksum) {
    this.checksum = checksum;
    return this;
  }

  /** Adds header flags, such as {@link #OVERFLOW}. */
  public Packet flags(int flags) {
    this.flags |= flags;
    return this;
  }

  /**
   * Adds a secondary header with an IEEE 1588 time.
   *
   * @param checksumWidth {@code BITS_8} to sum bytes, or {@code BITS_16} to sum 16-bit words
   */
  public Packet secondaryHeader(Instant time, Checksum checksumWidth) {
    ByteBuffer header = allocateBuffer(SECONDARY_HEADER_BYTES);
    header.putInt(getNanos(time)).putInt((int) time.getEpochSecond());
    secondaryHeader =
        header
            .putShort(10, (short) computeChecksum(header, 0, 10, checksumWidth.byteCount))
            .array();
    return flags(HAS_IEEE_1588_SECONDARY_HEADER);
  }

  /** Returns the offset in an ARINC 429 packet of the 32 bits of the word at {@code index}. */
  public int offsetOfWord(int index) {
    return getBodyOffset() + 4 + 8 * index + 4;
  }

  /** Returns the serialized packet. */
  public byte[] bytes() {
    int length = (getBodyOffset() + body.length + checksum.byteCount + 3) & ~3;
    ByteBuffer packet = allocateBuffer(length).put(header(length));
    if (secondaryHeader != null) {
      packet.put(secondaryHeader);
    }
    packet.put(body);
    if (checksum != Checksum.NONE) {
      int end = length - checksum.byteCount;
      int sum = computeChecksum(packet, getBodyOffset(), end, checksum.byteCount);
      packet.put(end, allocateBuffer(4).putInt(sum).array(), 0, checksum.byteCount);
    }
    return packet.array();
  }

  /** Returns this packet's header with an arbitrary {@code packetLength} and a valid checksum. */
  public byte[] header(int packetLength) {
    ByteBuffer header = allocateBuffer(HEADER_BYTES);
    header.putShort((short) 0xEB25).putShort((short) channel);
    header.putInt(packetLength).putInt(body.length);
    header
        .put((byte) 6)
        .put((byte) sequenceNumber)
        .put((byte) (flags | checksum.flag))
        .put((byte) type);
    header.putInt((int) rtc).putShort((short) (rtc >>> 32));
    return header.putShort((short) computeChecksum(header, 0, 22, 2)).array();
  }

  int getChannel() {
    return channel;
  }

  Packet setSequenceNumber(int sequenceNumber) {
    this.sequenceNumber = sequenceNumber;
    return this;
  }

  private int getBodyOffset() {
    return HEADER_BYTES + (secondaryHeader == null ? 0 : SECONDARY_HEADER_BYTES);
  }

  private static int getNanos(Instant time) {
    return time.get(ChronoField.NANO_OF_SECOND);
  }

  private static int computeChecksum(ByteBuffer bytes, int from, int to, int width) {
    int sum = 0;
    for (int offset = from; offset < to; offset += width) {
      sum +=
          switch (width) {
            case 1 -> bytes.get(offset) & 0xFF;
            case 2 -> bytes.getShort(offset) & 0xFFFF;
            default -> bytes.getInt(offset);
          };
    }
    return sum;
  }

  private static ByteBuffer allocateBuffer(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
