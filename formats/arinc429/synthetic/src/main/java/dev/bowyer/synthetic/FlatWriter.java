package dev.bowyer.synthetic;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;

/** Writes a flight in a container that has one record or line per word. */
record FlatWriter(String header, Function<TransmittedWord, byte[]> encoder) {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

  static final FlatWriter RECORDS =
      new FlatWriter("", sent -> allocateBuffer(4).putInt(sent.word()).array());

  static final FlatWriter TIMED_RECORDS =
      new FlatWriter(
          "",
          sent ->
              allocateBuffer(12).putLong(sent.time().toEpochMilli()).putInt(sent.word()).array());

  static final FlatWriter TEXT =
      new FlatWriter(
          "time,channel,bus,word\n",
          sent ->
              formatLine(
                  MICROSECONDS.format(sent.time())
                      + ","
                      + sent.bus().channel()
                      + ","
                      + sent.bus().number()
                      + ",",
                  sent));

  static final FlatWriter HEX_LINES = new FlatWriter("", sent -> formatLine("", sent));

  void write(WordGenerator generator, long wordCount, OutputStream out, Oracle oracle)
      throws IOException {
    out.write(header.getBytes(US_ASCII));
    long position = header.length();
    for (long i = 0; i < wordCount; i++) {
      TransmittedWord word = generator.next();
      byte[] bytes = encoder.apply(word);
      out.write(bytes);
      oracle.onWord(word, position);
      position += bytes.length;
    }
  }

  private static byte[] formatLine(String prefix, TransmittedWord sent) {
    return (prefix + HEX.toHexDigits(sent.word()) + "\n").getBytes(US_ASCII);
  }

  private static ByteBuffer allocateBuffer(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
