package dev.bowyer.examples.dataflash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/** Encodes DataFlash logs. Run this file with {@code java} to write {@link #SAMPLE}. */
final class SyntheticLog {
  static final Path SAMPLE = Path.of("samples/synthetic.bin");

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  SyntheticLog() {
    addDefinition(128, 86, "FMT", "BBnNZ", "Type,Length,Name,Format,Columns");
  }

  public static void main(String[] arguments) throws IOException {
    Files.write(SAMPLE, generateSample());
  }

  /** Returns a log with every field type. Some message types are defined after the first rows. */
  static byte[] generateSample() {
    Random random = new Random(171);
    SyntheticLog log = new SyntheticLog();
    log.addDefinition(1, 27, "POSN", "QBLLefh", "TimeUS,Status,Lat,Lng,Alt,Spd,Yaw");
    log.addDefinition(2, 64, "MSG", "Z", "Message");
    log.addMessage(2, padText("Synthetic log, 20 °C".getBytes(UTF_8), 64));
    log.addMessage(2, padText("Latin-1, 20 °C".getBytes(ISO_8859_1), 64));
    for (int i = 0; i < 500; i++) {
      ByteBuffer position = ByteBuffer.allocate(27).order(LITTLE_ENDIAN);
      position.putLong(200_000L * i).put((byte) (i % 7));
      position.putInt(-353_632_620 + 11 * i).putInt(1_491_652_370 - 7 * i).putInt(58_400 + 25 * i);
      log.addMessage(1, position.putFloat(i / 8f).putShort((short) (i - 250)).array());
      if (i == 10) {
        log.addDefinition(3, 57, "NUMS", "bBhHiIqQMgfdcCeE", "A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P");
        log.addDefinition(4, 66, "ISBD", "Ha", "SeqNo,x");
        log.addDefinition(5, 80, "FILE", "NZ", "FileName,Data");
        log.addDefinition(6, 0, "STRT", "", "");
        log.addDefinition(7, 1, "NONE", "B", "Unused");
        log.addMessage(6);
      } else if (i > 10 && i % 5 == 0) {
        log.addMessage(3, generateBytes(random, 57));
        log.addMessage(4, generateBytes(random, 66));
        log.addMessage(5, padText("@SYS/data.bin".getBytes(UTF_8), 16), generateBytes(random, 64));
      }
    }
    return log.toBytes();
  }

  SyntheticLog addDefinition(int id, int bodyLength, String name, String codes, String labels) {
    return addMessage(
        128,
        new byte[] {(byte) id, (byte) (bodyLength + 3)},
        padText(name.getBytes(UTF_8), 4),
        padText(codes.getBytes(UTF_8), 16),
        padText(labels.getBytes(UTF_8), 64));
  }

  SyntheticLog addMessage(int id, byte[]... fields) {
    addBytes(0xA3, 0x95, id);
    Arrays.stream(fields).forEach(bytes::writeBytes);
    return this;
  }

  SyntheticLog addBytes(int... values) {
    Arrays.stream(values).forEach(bytes::write);
    return this;
  }

  byte[] toBytes() {
    return bytes.toByteArray();
  }

  private static byte[] padText(byte[] text, int size) {
    return Arrays.copyOf(text, size);
  }

  private static byte[] generateBytes(Random random, int count) {
    byte[] values = new byte[count];
    random.nextBytes(values);
    return values;
  }
}
