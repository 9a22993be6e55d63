package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.io.HadoopInput;
import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The schemas of some files, and why the other files have none. Tasks return it to the driver. */
final class SchemaSurvey implements Serializable {
  private static final long serialVersionUID = 1;

  /** A file to examine. */
  record FileRef(String uri, long length) implements Serializable {}

  record Failure(String path, String reason) implements Serializable {}

  /** Accepts a survey that needs no further file. */
  record StopCondition(boolean atFirstSchema, boolean atFirstCorruptFile)
      implements Predicate<SchemaSurvey>, Serializable {
    @Override
    public boolean test(SchemaSurvey survey) {
      return (atFirstSchema && !survey.pathsBySchema.isEmpty())
          || (atFirstCorruptFile && survey.firstCorruptFile != null);
    }
  }

  /** Each distinct schema, with the first file that has it. */
  final LinkedHashMap<StructType, String> pathsBySchema = new LinkedHashMap<>();

  /** The tables of the files that lack the selected one, or null if no file lacks it. */
  @Nullable TreeSet<String> otherTables;

  /** The items that every file with a schema lacks, with the first such file's messages. */
  final LinkedHashMap<String, String> missingItems = new LinkedHashMap<>();

  @Nullable Failure firstCorruptFile;
  @Nullable Failure firstMissingSelection;

  /** Reads the schemas of {@code files} in order, until {@code isComplete} accepts the survey. */
  static SchemaSurvey run(
      FormatProvider format,
      Options options,
      FileOpener opener,
      Iterator<FileRef> files,
      Predicate<SchemaSurvey> isComplete)
      throws IOException {
    SchemaSurvey survey = new SchemaSurvey();
    try (FormatReader reader = format.reader(options)) {
      while (files.hasNext() && !isComplete.test(survey)) {
        FileRef file = files.next();
        try (HadoopInput input = opener.open(new Path(URI.create(file.uri())), file.length())) {
          survey.addFile(format, reader, input);
        }
      }
    }
    return survey;
  }

  /** Appends the survey of the files that follow this one's. */
  SchemaSurvey append(SchemaSurvey later) {
    if (!later.pathsBySchema.isEmpty()) {
      intersectMissingItems(later.missingItems);
    }
    later.pathsBySchema.forEach(pathsBySchema::putIfAbsent);
    if (later.otherTables != null) {
      addOtherTables(later.otherTables);
    }
    firstCorruptFile = firstCorruptFile == null ? later.firstCorruptFile : firstCorruptFile;
    firstMissingSelection =
        firstMissingSelection == null ? later.firstMissingSelection : firstMissingSelection;
    return this;
  }

  private void addFile(FormatProvider format, FormatReader reader, HadoopInput input)
      throws IOException {
    try {
      // A compressed file can be empty too.
      if (input.read(0, ByteBuffer.allocate(1)) > 0 || input.getDecompressionError().isPresent()) {
        Schema schema = input.callDecoder(() -> FormatProvider.readSchema(format, reader, input));
        intersectMissingItems(input.callDecoder(() -> reader.findMissingItems(input)));
        pathsBySchema.putIfAbsent(SparkTypes.convertFileSchema(schema), input.path());
      }
    } catch (MissingTableException e) {
      addOtherTables(e.candidates());
    } catch (BadFileException e) {
      Failure failure =
          new Failure(
              input.path(), input.getDecompressionError().orElse(String.valueOf(e.getMessage())));
      if (e.isMissingSelection()) {
        firstMissingSelection = firstMissingSelection == null ? failure : firstMissingSelection;
      } else if (firstCorruptFile == null) {
        firstCorruptFile = failure;
      }
    }
  }

  private void intersectMissingItems(Map<String, String> items) {
    if (pathsBySchema.isEmpty()) {
      missingItems.putAll(items);
    } else {
      missingItems.keySet().retainAll(items.keySet());
    }
  }

  private void addOtherTables(Collection<String> names) {
    if (otherTables == null) {
      otherTables = new TreeSet<>();
    }
    otherTables.addAll(names);
  }
}
