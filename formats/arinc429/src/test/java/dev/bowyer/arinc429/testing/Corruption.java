package dev.bowyer.arinc429.testing;

import static dev.bowyer.arinc429.testing.Packets.sequentialWords;

import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Packet.Checksum;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Types of corruption. Each produces one corrupt byte range, and affects no word outside it. */
public enum Corruption {
  BIT_FLIP_IN_WORD,
  BIT_FLIP_IN_WORD_WITH_8_BIT_CHECKSUM,
  BIT_FLIP_IN_WORD_WITH_16_BIT_CHECKSUM,
  BIT_FLIP_IN_SYNC_PATTERN,
  BIT_FLIP_IN_LENGTH,
  BIT_FLIP_IN_TIME,
  WORD_COUNT_TOO_LARGE,
  RANDOM_BYTES_OF_ODD_LENGTH,
  ZEROS,
  LENGTH_ABOVE_MAXIMUM,
  TRUNCATED_PACKET,
  FILE_TRUNCATED_IN_WORDS,
  FILE_TRUNCATED_IN_HEADER;

  private static final int WORDS_PER_PACKET = 40;
  private static final int PACKETS_PER_SIDE = 5;

  /** A corrupt file, with its corrupt range and the {@code data} of its intact words. */
  public record Sample(Path file, ByteRange corruptRange, List<Integer> intactData) {}

  public Sample write(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
      int wordCount = appendIntactPackets(recording, 0);
      ByteRange corruptRange = appendTo(recording);
      if (!truncatesFile()) {
        wordCount = appendIntactPackets(recording, wordCount);
      }
      return new Sample(file, corruptRange, IntStream.range(0, wordCount).boxed().toList());
    }
  }

  public boolean truncatesFile() {
    return this == FILE_TRUNCATED_IN_WORDS || this == FILE_TRUNCATED_IN_HEADER;
  }

  public ByteRange appendTo(Recording recording) throws IOException {
    Packet packet = sequentialWords(500_000, 200);
    int wordOffset = packet.offsetOfWord(100);
    return switch (this) {
      case BIT_FLIP_IN_WORD -> recording.addCorrupt(packet, wordOffset);
      case BIT_FLIP_IN_WORD_WITH_8_BIT_CHECKSUM ->
          recording.addCorrupt(packet.checksum(Checksum.BITS_8), wordOffset);
      case BIT_FLIP_IN_WORD_WITH_16_BIT_CHECKSUM ->
          recording.addCorrupt(packet.checksum(Checksum.BITS_16), wordOffset);
      case BIT_FLIP_IN_SYNC_PATTERN -> recording.addCorrupt(packet, 0);
      case BIT_FLIP_IN_LENGTH -> recording.addCorrupt(packet, 5);
      case BIT_FLIP_IN_TIME ->
          recording.addCorrupt(Packets.timeWithDate(0, "2011-12-09T13:00:00Z"), 30);
      case WORD_COUNT_TOO_LARGE ->
          recording.addCorrupt(packet.checksum(Checksum.NONE), Packet.HEADER_BYTES + 1);
      case RANDOM_BYTES_OF_ODD_LENGTH -> recording.add(randomBytes(2501));
      case ZEROS -> recording.add(new byte[3000]);
      case LENGTH_ABOVE_MAXIMUM -> recording.add(packet.header(0x7FFF_FFFC));
      case TRUNCATED_PACKET, FILE_TRUNCATED_IN_WORDS ->
          recording.add(Arrays.copyOf(packet.bytes(), wordOffset));
      case FILE_TRUNCATED_IN_HEADER -> recording.add(Arrays.copyOf(packet.bytes(), 10));
    };
  }

  public static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  private static int appendIntactPackets(Recording recording, int first) throws IOException {
    for (int i = 0; i < PACKETS_PER_SIDE; i++) {
      recording.add(sequentialWords(first + i * WORDS_PER_PACKET, WORDS_PER_PACKET));
    }
    return first + PACKETS_PER_SIDE * WORDS_PER_PACKET;
  }
}
