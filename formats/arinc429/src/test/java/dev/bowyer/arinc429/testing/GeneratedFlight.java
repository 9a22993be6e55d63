package dev.bowyer.arinc429.testing;

import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Oracle;
import dev.bowyer.synthetic.SyntheticFlight;
import dev.bowyer.synthetic.TransmittedWord;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** A synthetic Chapter 10 file, with its expected rows and corrupt ranges. */
public record GeneratedFlight(Path file, List<Row> rows, List<ByteRange> corruptRanges) {
  private static final Instant YEAR_START =
      Year.of(SyntheticFlight.YEAR).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC);

  public static GeneratedFlight write(Path file, SyntheticFlight flight) throws IOException {
    GeneratedFlight written = new GeneratedFlight(file, new ArrayList<>(), new ArrayList<>());
    flight.write(
        file,
        new Oracle() {
          @Override
          public void onWord(TransmittedWord word, long fileOffset) {
            written.rows.add(toRow(word, fileOffset));
          }

          @Override
          public void onCorruptPacket(ByteRange packet) {
            written.corruptRanges.add(packet);
          }
        });
    return written;
  }

  public static GeneratedFlight write(Path file, int wordCount) throws IOException {
    return write(file, new SyntheticFlight().words(wordCount));
  }

  private static Row toRow(TransmittedWord sent, long fileOffset) {
    Instant time = sent.time().truncatedTo(ChronoUnit.MICROS);
    int word = sent.word();
    return RowFactory.create(
        time,
        Duration.between(YEAR_START, time),
        sent.bus().channel(),
        sent.bus().number(),
        sent.bus().name(),
        sent.label(),
        (byte) (word >>> 8 & 3),
        (byte) (word >>> 29 & 3),
        word >>> 10 & 0x7FFFF,
        Integer.toUnsignedLong(word),
        sent.parityOk(),
        false,
        sent.bus().highSpeed(),
        sent.rtc(),
        fileOffset);
  }
}
