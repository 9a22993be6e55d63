package dev.bowyer.synthetic;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes a synthetic flight of any size in constant memory. The same settings give the same bytes.
 *
 * <pre>{@code
 * SyntheticFlight flight = new SyntheticFlight().seed(7).words(1_000_000);
 * flight.write(Path.of("flight.c10"));
 * flight.writeIcd(Path.of("icd.csv"));
 * }</pre>
 *
 * <p>The aircraft taxis, climbs, cruises with turns, descends and taxis again, from 14:30 UTC on 12
 * June 2024. All labels are sent equally often. Like a real recording, the flight has anomalies:
 *
 * <ul>
 *   <li>about one word in 20,000 has a parity error;
 *   <li>airspeed and wind have no computed data while taxiing, nor radio height above 2,500 ft;
 *   <li>pressure altitude (203) has one spike, and computed airspeed (206) has one dropout;
 *   <li>the ICD lacks labels 350 and 377, and defines 173, which is never sent.
 * </ul>
 */
public final class SyntheticFlight {
  /** The year of the flight, for files in the day-of-year format. */
  public static final int YEAR = 2024;

  private long seed = 1;
  private long wordCount = 108_000;
  private int labelCount = 64;
  private int wordsPerPacket = 256;
  private double otherPacketFraction;
  private double corruptFraction;
  private DateForm dateForm = DateForm.DATED;
  private Container container = Container.CHAPTER10;
  private int definitionCount;

  /** Creates a generator with the settings of {@code examples/flight.c10}. */
  public SyntheticFlight() {}

  /** Sets the seed of the route, the noise and the corruption. */
  public SyntheticFlight seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** Sets the word count, which includes the words in corrupt packets. */
  public SyntheticFlight words(long words) {
    Ranges.checkRange("words", words, 0, 100_000_000_000L);
    this.wordCount = words;
    return this;
  }

  /** Sets the label count, from 1 to 254. With 15 or more, the flight has every anomaly. */
  public SyntheticFlight labels(int labels) {
    Ranges.checkRange("labels", labels, 1, Signals.MAX_LABEL_COUNT);
    this.labelCount = labels;
    return this;
  }

  /** Sets the maximum word count of a Chapter 10 packet. A long gap ends a packet early. */
  public SyntheticFlight wordsPerPacket(int wordsPerPacket) {
    Ranges.checkRange("wordsPerPacket", wordsPerPacket, 1, 65_000);
    this.wordsPerPacket = wordsPerPacket;
    return this;
  }

  /** Sets the fraction of a Chapter 10 file's bytes, up to 0.999, that is in video packets. */
  public SyntheticFlight otherPacketFraction(double otherPacketFraction) {
    Ranges.checkRange("otherPacketFraction", otherPacketFraction, 0, 0.999);
    this.otherPacketFraction = otherPacketFraction;
    return this;
  }

  /** Sets the probability that an ARINC 429 packet after an intact one has an invalid checksum. */
  public SyntheticFlight corruptFraction(double corruptFraction) {
    Ranges.checkRange("corruptFraction", corruptFraction, 0, 1);
    this.corruptFraction = corruptFraction;
    return this;
  }

  /** Sets the date format of Chapter 10 time packets. */
  public SyntheticFlight dateForm(DateForm dateForm) {
    this.dateForm = dateForm;
    return this;
  }

  /** Sets the file format. */
  public SyntheticFlight container(Container container) {
    this.container = container;
    return this;
  }

  /** Pads the ICD to {@code definitions} rows, with labels on unused buses. */
  public SyntheticFlight definitions(int definitions) {
    Ranges.checkRange("definitions", definitions, 0, 50_000);
    this.definitionCount = definitions;
    return this;
  }

  /** Writes the recording to {@code file}, creating its parent directories, and returns it. */
  public Path write(Path file) throws IOException {
    return write(file, (word, offset) -> {});
  }

  /**
   * Writes the recording to {@code file}, passes its contents to {@code oracle}, and returns it.
   */
  public Path write(Path file, Oracle oracle) throws IOException {
    if (container != Container.CHAPTER10 && otherPacketFraction + corruptFraction > 0) {
      throw new IllegalArgumentException(
          "Cannot use otherPacketFraction (%s) or corruptFraction (%s) with container %s, which has no packets. Set both to 0, or use CHAPTER10."
              .formatted(otherPacketFraction, corruptFraction, container));
    }
    WordGenerator generator = new WordGenerator(Signals.create(labelCount), wordCount, seed);
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(createParentDirectories(file)), 1 << 16)) {
      switch (container) {
        case CHAPTER10 -> {
          var layout =
              new Chapter10Writer.Layout(
                  wordsPerPacket, otherPacketFraction, corruptFraction, dateForm);
          new Chapter10Writer(layout, seed, new Recording(out), oracle).write(generator, wordCount);
        }
        case RECORDS -> FlatWriter.RECORDS.write(generator, wordCount, out, oracle);
        case TIMED_RECORDS -> FlatWriter.TIMED_RECORDS.write(generator, wordCount, out, oracle);
        case TEXT -> FlatWriter.TEXT.write(generator, wordCount, out, oracle);
        case HEX_LINES -> FlatWriter.HEX_LINES.write(generator, wordCount, out, oracle);
      }
    }
    return file;
  }

  /** Writes the flight's ICD, bound to buses if the container has them, and returns its path. */
  public Path writeIcd(Path file) throws IOException {
    String csv =
        IcdWriter.formatCsv(Signals.create(labelCount), container.hasBuses(), definitionCount);
    return Files.writeString(createParentDirectories(file), csv);
  }

  static Path createParentDirectories(Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    return file;
  }
}
