package dev.bowyer.sdk.internal.jni;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Filter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON messages of a {@link Bridge}. {@code host/messages.rs} declares the same types. */
final class Messages {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** The options, counters and function of a format. */
  record Declarations(
      List<OptionDeclaration> options,
      List<Counter> counters,
      @Nullable FunctionDeclaration function) {}

  record FunctionDeclaration(
      String name, List<OptionDeclaration> options, List<NativeFunction.Column> columns) {}

  /** The arguments that a function has bound, and its constants. */
  record FunctionSignature(List<NativeFunction.Argument> arguments, List<String> constants) {}

  record OptionDeclaration(
      String name,
      String description,
      String expected,
      @Nullable String defaultValue,
      boolean sideFile) {}

  /** An option that is set. For a side file, {@code value} is the path. */
  record OptionValue(String name, String value) {}

  record DecoderProperties(
      boolean splittable,
      boolean findsCorruptionPerColumn,
      @Nullable Double bytesPerRow,
      boolean hasTables) {}

  /** A record of the {@code log} crate. Levels are from 1 (error) to 5 (trace). */
  record LogRecord(int level, String message) {}

  record FileDescription(String path, String name) {}

  record ScanDescription(
      long start,
      long end,
      List<String> columns,
      Map<String, FilterDescription> filters,
      int batchSize,
      int maxPendingCount) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  sealed interface FilterDescription {
    static FilterDescription of(Filter filter) {
      return filter instanceof Filter.Strings strings
          ? new StringFilter(strings.values(), strings.negated())
          : new IntegerFilter(((Filter.Integers) filter).ranges());
    }
  }

  @JsonTypeName("integers")
  record IntegerFilter(List<Filter.Range> ranges) implements FilterDescription {}

  @JsonTypeName("strings")
  record StringFilter(Set<String> values, boolean negated) implements FilterDescription {}

  /** What a reader has reported since the previous update. Counts are in declaration order. */
  record ReportUpdate(List<Long> counts, List<DamageEntry> damage, List<String> warnings) {}

  record DamageEntry(DamageKind kind, long offset, long length, String reason) {}

  enum DamageKind {
    BAD_RECORD,
    BAD_FILE,
    HARMLESS
  }

  private Messages() {}

  static byte[] encode(Object message) {
    try {
      return MAPPER.writeValueAsBytes(message);
    } catch (IOException e) {
      throw new IllegalStateException("Cannot encode the JNI message " + message, e);
    }
  }

  static <T> T decode(byte[] json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new IllegalStateException("Cannot decode the JNI message " + type.getSimpleName(), e);
    }
  }
}
