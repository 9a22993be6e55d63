package dev.bowyer.sdk;

import dev.bowyer.sdk.internal.sequential.SequentialReader;
import dev.bowyer.sdk.internal.sequential.TableOptions;
import java.util.List;

/**
 * The source of a {@link SequentialFormat}. It adds the options {@code table} and {@code
 * listTables}, unless the format has its own option of that name.
 */
public abstract class SequentialSource extends BowyerSource {
  /** Creates the source. */
  protected SequentialSource() {}

  /** Returns the format's own options. The SDK checks their spelling and values on the driver. */
  protected List<Option<?>> formatOptions() {
    return List.of();
  }

  /**
   * Creates the format, on the driver to plan and once in each task to read. Read the options here
   * and not in {@code decode}, where an exception is corrupt input.
   *
   * @throws IllegalArgumentException if the options conflict; the message should say what to change
   */
  protected abstract SequentialFormat createFormat(Options options);

  @Override
  public final List<Option<?>> options() {
    return new TableOptions(formatOptions()).getDeclarations();
  }

  @Override
  public final FormatReader reader(Options options) {
    return SequentialReader.create(
        createFormat(options), new TableOptions(formatOptions()), options);
  }
}
