package dev.bowyer.sdk.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.Column;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Frame;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.RecordFormat;
import dev.bowyer.sdk.SideFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A text format with one digit on each line. Any other line is a bad record, and a file that starts
 * with {@code !} is a bad file. The side file {@code units} holds the value of the column {@code
 * unit}.
 */
public final class LineSource extends BowyerSource {
  static final String FORMAT = "lines";

  private static final Option<SideFile> UNITS = Option.sideFile("units", "The unit.");

  /** Writes one line for each character of {@code digits}. */
  static Path writeFile(Path file, String digits) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, digits.replaceAll("\\S", "$0\n"));
  }

  @Override
  public String shortName() {
    return FORMAT;
  }

  @Override
  public List<Option<?>> options() {
    return List.of(UNITS);
  }

  @Override
  public FormatReader reader(Options options) {
    return new Decoder(
        options.find(UNITS).map(file -> UTF_8.decode(file.content()).toString()).orElse("ft"));
  }

  private static final class Decoder extends RecordFormat {
    private final Column.OfInt bus = intColumn("bus", "");
    private final Column.OfString unit = stringColumn("unit", "");
    private final List<Column.OfInt> copies =
        List.of(intColumn("wind speed", ""), intColumn("T(K)", ""), intColumn("温度", ""));
    private final String unitText;

    Decoder(String unitText) {
      super(2);
      this.unitText = unitText;
    }

    @Override
    protected int readHeader(ByteBuffer head) {
      if (head.get(0) == '!') {
        throw new BadFileException("it starts with !");
      }
      return 0;
    }

    @Override
    protected Splitting splitting() {
      return new Splitting.Fixed(2);
    }

    @Override
    protected Frame frame(ByteBuffer bytes) {
      return Frame.record(2);
    }

    @Override
    protected void decode(ByteBuffer record, long offset) {
      int digit = Character.digit(record.get(0), 10);
      if (digit < 0) {
        throw new BadRecordException("not a digit");
      }
      bus.set(digit);
      unit.set(unitText);
      copies.forEach(column -> column.set(digit));
      endRow();
    }
  }
}
