package dev.bowyer.sdk;

import dev.bowyer.sdk.internal.badrecords.CommonCounters;
import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.spark.SparkSource;
import java.util.List;

/**
 * A format, as Spark finds it: its name, options and counters, and a factory for its reader.
 *
 * <p>A subclass is public, has a public constructor without arguments, keeps no state, and is named
 * in {@code META-INF/services/org.apache.spark.sql.sources.DataSourceRegister}. Spark creates one
 * whenever it looks for any format, so the constructor must do no work.
 *
 * <p>Every source also has the SQL function {@code from_FORMAT}, which decodes the values of a
 * binary column. {@link #registerFunctions} adds it to a session that started without the jar.
 */
public abstract class BowyerSource extends SparkSource {
  /** Creates the source. */
  protected BowyerSource() {}

  /** Returns the name that users pass to {@code format(...)}. */
  @Override
  public abstract String shortName();

  /** Returns the format's own options. The SDK checks their spelling and values on the driver. */
  @Override
  public List<Option<?>> options() {
    return List.of();
  }

  /** Returns the options that the SDK gives every format, such as {@code badRecordsPath}. */
  public final List<Option<?>> commonOptions() {
    return CommonOptions.getDeclarations(options());
  }

  /** Returns the format's counters, for the Spark UI and {@code metricsPath}. */
  @Override
  public List<Counter> counters() {
    return List.of();
  }

  /** Returns the counters that the SDK gives every format, such as {@code bad_records}. */
  public static List<Counter> commonCounters() {
    return CommonCounters.appendTo(List.of());
  }

  /**
   * Creates a reader, on the driver to plan and once in each task to read. The SDK closes it.
   *
   * @throws IllegalArgumentException if the options conflict; the message should say what to change
   */
  @Override
  public abstract FormatReader reader(Options options);

  /**
   * Returns whether a file has this format. The command line selects a format by it, and the SDK
   * reads a file with an archive suffix, such as {@code .zip}, only if it returns true.
   *
   * @param name the file's name, without directories or a compression suffix
   * @param head up to the first 64 KiB of the file
   */
  @Override
  public boolean recognises(String name, byte[] head) {
    return false;
  }

  /**
   * Returns by how many bytes a Rust decoder's heap has grown since the first call, and 0 for a JVM
   * decoder. It is for tests that look for leaks: the first call slows every later allocation.
   */
  public long nativeBytes() {
    return 0;
  }
}
