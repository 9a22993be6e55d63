package dev.bowyer.synthetic;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Writes a flight as Chapter 10 packets. Like a recorder, it buffers one packet per channel. */
final class Chapter10Writer {
  private static final int VIDEO_CHANNEL = 20;
  private static final int MAX_VIDEO_BODY_BYTES = 32 * 1024;

  /** The settings of {@link SyntheticFlight} that apply only to Chapter 10. */
  record Layout(
      int wordsPerPacket, double videoFraction, double corruptionProbability, DateForm dateForm) {}

  private final Layout layout;
  private final Recording recording;
  private final Oracle oracle;
  private final Random random;
  private final Map<Integer, List<TransmittedWord>> pendingWordsByChannel = new TreeMap<>();
  private final byte[] videoPayload = new byte[MAX_VIDEO_BODY_BYTES];
  private long nextTimePacketTicks;
  private long videoBytes;
  private boolean isLastPacketCorrupt;

  Chapter10Writer(Layout layout, long seed, Recording recording, Oracle oracle) {
    this.layout = layout;
    this.recording = recording;
    this.oracle = oracle;
    // Separate from the Random of WordGenerator, so that the layout does not affect the words.
    random = new Random(~seed);
    if (layout.videoFraction() > 0) {
      random.nextBytes(videoPayload);
    }
  }

  void write(WordGenerator generator, long wordCount) throws IOException {
    recording.add(Packet.tmats(Tmats.createForBuses(Bus.ALL, 1)));
    for (long i = 0; i < wordCount; i++) {
      addWord(generator.next());
    }
    for (List<TransmittedWord> pendingWords : pendingWordsByChannel.values()) {
      flushPacket(pendingWords);
    }
  }

  private void addWord(TransmittedWord word) throws IOException {
    while (TransmittedWord.START_RTC + nextTimePacketTicks <= word.rtc()) {
      long rtc = TransmittedWord.START_RTC + nextTimePacketTicks;
      recording.add(
          Packet.time(rtc, TransmittedWord.ticksToInstant(nextTimePacketTicks), layout.dateForm()));
      nextTimePacketTicks += Packet.TICKS_PER_SECOND;
    }
    List<TransmittedWord> pendingWords =
        pendingWordsByChannel.computeIfAbsent(word.bus().channel(), channel -> new ArrayList<>());
    if (pendingWords.size() == layout.wordsPerPacket()
        || (!pendingWords.isEmpty()
            && word.rtc() - pendingWords.get(pendingWords.size() - 1).rtc() > BusWord.MAX_GAP)) {
      flushPacket(pendingWords);
    }
    pendingWords.add(word);
  }

  private void flushPacket(List<TransmittedWord> words) throws IOException {
    TransmittedWord first = words.get(0);
    Packet packet = Packet.arinc429(first.bus().channel(), first.rtc(), toEntries(words));
    isLastPacketCorrupt =
        !isLastPacketCorrupt && random.nextDouble() < layout.corruptionProbability();
    if (isLastPacketCorrupt) {
      oracle.onCorruptPacket(
          recording.addCorrupt(packet, packet.offsetOfWord(random.nextInt(words.size()))));
    } else {
      long offset = recording.add(packet).offset();
      for (int i = 0; i < words.size(); i++) {
        oracle.onWord(words.get(i), offset + packet.offsetOfWord(i));
      }
    }
    words.clear();
    addVideoPackets(first.rtc());
  }

  private static List<BusWord> toEntries(List<TransmittedWord> words) {
    List<BusWord> entries = new ArrayList<>(words.size());
    long previousRtc = words.get(0).rtc();
    for (TransmittedWord word : words) {
      int flags =
          (word.bus().highSpeed() ? BusWord.HIGH_SPEED : 0)
              | (word.parityOk() ? 0 : BusWord.PARITY_ERROR);
      entries.add(
          new BusWord(word.bus().number(), (int) (word.rtc() - previousRtc), word.word(), flags));
      previousRtc = word.rtc();
    }
    return entries;
  }

  private void addVideoPackets(long rtc) throws IOException {
    while (videoBytes < layout.videoFraction() * recording.position()) {
      int length = MAX_VIDEO_BODY_BYTES / 4 + random.nextInt(MAX_VIDEO_BODY_BYTES * 3 / 4);
      Packet packet =
          Packet.of(Packet.VIDEO, VIDEO_CHANNEL, rtc, Arrays.copyOf(videoPayload, length));
      videoBytes += recording.add(packet).length();
    }
  }
}
