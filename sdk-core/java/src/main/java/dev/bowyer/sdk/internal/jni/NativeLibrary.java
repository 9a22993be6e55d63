package dev.bowyer.sdk.internal.jni;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.SideFile;
import dev.bowyer.sdk.internal.jni.Messages.Declarations;
import dev.bowyer.sdk.internal.jni.Messages.FunctionDeclaration;
import dev.bowyer.sdk.internal.jni.Messages.OptionDeclaration;
import dev.bowyer.sdk.internal.jni.Messages.OptionValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** A loaded Rust library, with the options, counters and function that it declares. */
public final class NativeLibrary {
  /** Keyed by the source's class, so that a library is unloaded with its jar's class loader. */
  private static final ClassValue<Map<String, NativeLibrary>> LIBRARIES =
      new ClassValue<>() {
        @Override
        protected Map<String, NativeLibrary> computeValue(Class<?> source) {
          return new ConcurrentHashMap<>();
        }
      };

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record EncodedOptions(byte[] values, byte[] @Nullable [] sideFiles) {}

  private final Bridge bridge;
  private final NativeLog log;
  private final List<Option<?>> options;
  private final List<Counter> counters;
  private final @Nullable FunctionDeclaration function;

  private NativeLibrary(Bridge bridge, String format) {
    Declarations declarations = Messages.decode(bridge.getDeclarations(), Declarations.class);
    this.bridge = bridge;
    this.log = new NativeLog(bridge, format);
    this.options = toOptions(declarations.options());
    this.counters = List.copyOf(declarations.counters());
    this.function = declarations.function();
  }

  /** Returns the library of a source, and loads it on first use. Failures are not cached. */
  public static NativeLibrary of(Class<?> source, String format) {
    return LIBRARIES
        .get(source)
        .computeIfAbsent(
            format,
            name -> new NativeLibrary(LibraryLoader.load(source, name, BridgeLoader::load), name));
  }

  public List<Option<?>> getOptions() {
    return options;
  }

  public List<Counter> getCounters() {
    return counters;
  }

  public boolean recognizesFile(String name, byte[] head) {
    return bridge.recognizesFile(Messages.encode(name), head);
  }

  public long getAllocatedBytes() {
    return bridge.getAllocatedBytes();
  }

  public FormatReader createReader(Options userOptions) {
    EncodedOptions encoded = encodeOptions(options, userOptions);
    log.updateLevel();
    try {
      long decoder = bridge.openDecoder(encoded.values(), encoded.sideFiles());
      return new NativeReader(bridge, log, decoder, counters);
    } catch (DataFormatException e) {
      throw new IllegalArgumentException(e.getMessage());
    } finally {
      log.forwardRecords();
    }
  }

  public List<Option<?>> getFunctionOptions() {
    return toOptions(getFunction().options());
  }

  public List<NativeFunction.Column> getFunctionColumns() {
    return getFunction().columns();
  }

  /**
   * Binds the format's function to {@code fields}.
   *
   * @param textFactory converts the UTF-8 bytes of each text in a result
   * @throws IllegalArgumentException if an option or a field is invalid or missing
   */
  public NativeFunction openFunction(
      Options userOptions,
      List<NativeFunction.InputField> fields,
      Function<byte[], Object> textFactory) {
    EncodedOptions encoded = encodeOptions(getFunctionOptions(), userOptions);
    log.updateLevel();
    try {
      long handle =
          bridge.openFunction(encoded.values(), encoded.sideFiles(), Messages.encode(fields));
      return new NativeFunction(bridge, log, handle, getFunctionColumns().size(), textFactory);
    } finally {
      log.forwardRecords();
    }
  }

  private FunctionDeclaration getFunction() {
    if (function == null) {
      throw new IllegalStateException(
          "The source names a function, but its Rust format declares none. Set Format::FUNCTION.");
    }
    return function;
  }

  private static EncodedOptions encodeOptions(List<Option<?>> declared, Options userOptions) {
    List<OptionValue> values = new ArrayList<>();
    byte[][] sideFiles = new byte[declared.size()][];
    for (Option<?> option : declared) {
      Object value = userOptions.find(option).orElse(null);
      if (value instanceof SideFile file) {
        sideFiles[values.size()] = new byte[file.content().remaining()];
        file.content().get(sideFiles[values.size()]);
        value = file.path();
      }
      if (value != null) {
        values.add(new OptionValue(option.name(), value.toString()));
      }
    }
    return new EncodedOptions(Messages.encode(values), sideFiles);
  }

  private static List<Option<?>> toOptions(List<OptionDeclaration> declarations) {
    return declarations.stream().<Option<?>>map(NativeLibrary::toOption).toList();
  }

  /** The option's value stays a string here, because the library parses it. */
  private static Option<?> toOption(OptionDeclaration declaration) {
    if (declaration.sideFile()) {
      return Option.sideFile(declaration.name(), declaration.description());
    }
    Option<String> option =
        Option.of(
            declaration.name(), declaration.description(), declaration.expected(), value -> value);
    String defaultValue = declaration.defaultValue();
    return defaultValue == null ? option : option.withDefault(defaultValue);
  }
}
