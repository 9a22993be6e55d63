package ${package};

import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import java.util.List;

/** The {@code ${formatName}} source: its name, options and counters. */
public final class Source extends BowyerSource {
  static final Option<Long> CLOCK_OFFSET =
      Option.integer("clockOffsetSeconds", "Seconds added to each timestamp.", -86_400, 86_400)
          .withDefault("0");

  static final Counter MISSING_VALUES = new Counter("missing_values", "Readings without a value.");

  @Override
  public String shortName() {
    return "${formatName}";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(CLOCK_OFFSET);
  }

  @Override
  public List<Counter> counters() {
    return List.of(MISSING_VALUES);
  }

  @Override
  public FormatReader reader(Options options) {
    return new Decoder(options.get(CLOCK_OFFSET));
  }
}
