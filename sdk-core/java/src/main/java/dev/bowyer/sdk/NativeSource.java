package dev.bowyer.sdk;

import dev.bowyer.sdk.internal.jni.NativeLibrary;
import dev.bowyer.sdk.internal.spark.function.SqlFunction;
import dev.bowyer.sdk.internal.spark.function.StructFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A format whose decoder is a Rust library in the same jar. Its options, counters and schema are
 * declared in Rust.
 *
 * <pre>{@code
 * public final class AcmeSource extends NativeSource {
 *   public AcmeSource() {
 *     super("acme");
 *   }
 * }
 * }</pre>
 */
public abstract class NativeSource extends BowyerSource {
  private final String format;
  private final @Nullable String functionName;

  /**
   * Creates the source. The library is loaded on first use.
   *
   * @param format the name that users pass to {@code format(...)}; the crate's library must be
   *     named {@code bowyer_<format>}
   */
  protected NativeSource(String format) {
    this.format = format;
    this.functionName = null;
  }

  /**
   * Creates the source of a Rust format that declares a {@code Function}. A session registers the
   * function without loading the library, so its name is given here.
   *
   * @param format as in {@link #NativeSource(String)}
   * @param functionName the function's name in SQL, such as {@code decode_acme}
   */
  protected NativeSource(String format, String functionName) {
    this.format = format;
    this.functionName = functionName;
  }

  @Override
  public final String shortName() {
    return format;
  }

  @Override
  public final List<Option<?>> options() {
    return getLibrary().getOptions();
  }

  @Override
  public final List<Counter> counters() {
    return getLibrary().getCounters();
  }

  @Override
  public final FormatReader reader(Options options) {
    return getLibrary().createReader(options);
  }

  @Override
  public boolean recognises(String name, byte[] head) {
    return getLibrary().recognizesFile(name, head);
  }

  @Override
  public final long nativeBytes() {
    return getLibrary().getAllocatedBytes();
  }

  @Override
  public final List<SqlFunction> createSqlFunctions() {
    List<SqlFunction> functions = new ArrayList<>(super.createSqlFunctions());
    if (functionName != null) {
      functions.add(new StructFunction(functionName, getClass(), format));
    }
    return functions;
  }

  private NativeLibrary getLibrary() {
    return NativeLibrary.of(getClass(), format);
  }
}
