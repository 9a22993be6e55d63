package dev.bowyer.sdk.internal.read;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.internal.io.FileNames;
import dev.bowyer.sdk.internal.io.HadoopInput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;

/** The methods of {@code BowyerSource} that the SDK calls, without its dependency on Spark. */
public interface FormatProvider {
  String shortName();

  List<Option<?>> options();

  List<Counter> counters();

  FormatReader reader(Options options);

  boolean recognises(String name, byte[] head);

  static FormatProvider instantiate(Class<? extends FormatProvider> type) {
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(type + " needs a public constructor without arguments", e);
    }
  }

  /** Returns the schema of {@code input}, which must pass {@link #rejectArchive}. */
  static Schema readSchema(FormatProvider format, FormatReader reader, HadoopInput input)
      throws IOException {
    rejectArchive(format, input);
    return reader.schema(input);
  }

  /**
   * Throws {@link BadFileException} for an archive that {@code format} does not recognize as its
   * own. A decoder could otherwise return archive headers as rows.
   */
  static void rejectArchive(FormatProvider format, HadoopInput input) throws IOException {
    Optional<String> archive = FileNames.describeArchive(input.name());
    if (archive.isPresent() && !format.recognises(input.name(), input.readHead())) {
      throw new BadFileException(archive.get());
    }
  }
}
