package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.CorruptInputException;
import dev.bowyer.sdk.internal.spark.schema.FieldMatcher;
import dev.bowyer.sdk.internal.spark.schema.TypeEvolution;
import dev.bowyer.sdk.internal.spark.schema.UnsignedIntType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Infers and validates the schema of a table whose files carry their own. */
final class SchemaInference {
  /** The driver examines this many files itself. A Spark job examines the rest. */
  private static final int MAX_DRIVER_FILE_COUNT = 20;

  private static final SchemaSurvey.StopCondition AT_FIRST_SCHEMA =
      new SchemaSurvey.StopCondition(true, false);

  private final ScanPlanner planner;
  private final List<SchemaSurvey.FileRef> files;

  SchemaInference(ScanPlanner planner, Collection<FileStatus> files) {
    this.planner = planner;
    this.files =
        files.stream()
            .filter(file -> file.getLen() > 0)
            .sorted()
            .map(file -> new SchemaSurvey.FileRef(file.getPath().toUri().toString(), file.getLen()))
            .toList();
  }

  /**
   * Returns the schema of the first file that has one or, with {@code mergeSchema}, of all. A bad
   * file is skipped unless it fails the query, as the tasks will report it.
   *
   * @return null if every file is empty
   */
  @Nullable StructType inferSchema() {
    boolean merge = planner.options().common().mergeSchema();
    boolean failFast = planner.failsFast();
    SchemaSurvey survey = surveyAllFiles(new SchemaSurvey.StopCondition(!merge, failFast));
    SchemaSurvey.Failure corrupt = survey.firstCorruptFile;
    if (failFast && corrupt != null) {
      throw CorruptInputException.forFile(corrupt.path(), corrupt.reason());
    }
    if (!survey.missingItems.isEmpty()) {
      throw new IllegalArgumentException(
          "Invalid options for %s. In %s: %s%s"
              .formatted(
                  planner.format().shortName(),
                  survey.pathsBySchema.values().iterator().next(),
                  survey.missingItems.values().iterator().next(),
                  merge || files.size() == 1
                      ? ""
                      : " If other files have it, set mergeSchema=true or give a schema."));
    }
    if (!survey.pathsBySchema.isEmpty()) {
      return UnsignedIntType.erase(
          merge
              ? mergeSchemas(
                  survey.pathsBySchema,
                  "Cannot apply mergeSchema",
                  ", or give a schema without that column")
              : survey.pathsBySchema.keySet().iterator().next());
    }
    validateSelection(survey);
    if (corrupt != null) {
      throw new IllegalArgumentException(
          "Cannot infer the schema, because no input file is readable. Cannot read %s: %s"
              .formatted(corrupt.path(), corrupt.reason()));
    }
    return null;
  }

  /** Returns the first readable schema among the first files, if there is one. */
  Optional<StructType> findFirstSchema() {
    return surveyFirstFiles(AT_FIRST_SCHEMA).pathsBySchema.keySet().stream()
        .map(UnsignedIntType::erase)
        .findFirst();
  }

  /**
   * Rejects a schema or options that fit no file, which the tasks would report as corrupt input.
   */
  void validateSchema(StructType table) {
    SchemaSurvey survey =
        surveyFirstFiles(found ->
            found.pathsBySchema.keySet().stream()
                .anyMatch(file -> findMismatch(table, file).isEmpty()));
    survey.pathsBySchema.forEach((file, path) ->
        planner
            .options()
            .common()
            .validateFilePathColumn(file.fieldNames(), "a column of " + path));
    if (survey.pathsBySchema.isEmpty()) {
      if (survey.otherTables != null || survey.firstMissingSelection != null) {
        validateSelection(surveyAllFiles(AT_FIRST_SCHEMA));
      }
    } else if (survey.pathsBySchema.keySet().stream()
        .allMatch(file -> findMismatch(table, file).isPresent())) {
      Map.Entry<StructType, String> first = survey.pathsBySchema.entrySet().iterator().next();
      throw new IllegalArgumentException(
          "Invalid schema for %s: it fits none of the first files. In %s, %s."
              .formatted(
                  planner.format().shortName(),
                  first.getValue(),
                  findMismatch(table, first.getKey()).orElseThrow()));
    }
  }

  private Optional<String> findMismatch(StructType table, StructType file) {
    String corruptColumn = planner.options().common().corruptColumn();
    int[] indices = FieldMatcher.matchFields(table, file);
    for (int i = 0; i < indices.length; i++) {
      StructField column = table.apply(i);
      if (indices[i] != FieldMatcher.ABSENT
          && !TypeEvolution.fits(file.apply(indices[i]).dataType(), column.dataType())) {
        return Optional.of(
            "column %s has the type %s, and the schema has %s for it. Correct the schema, or omit it"
                .formatted(
                    column.name(),
                    file.apply(indices[i]).dataType().sql(),
                    column.dataType().sql()));
      }
    }
    boolean hasDataColumn =
        Stream.of(table.fieldNames()).anyMatch(name -> !name.equals(corruptColumn));
    return hasDataColumn && Arrays.stream(indices).allMatch(index -> index == FieldMatcher.ABSENT)
        ? Optional.of(
            "there is no column %s; the columns are %s"
                .formatted(table.apply(0).name(), String.join(", ", file.fieldNames())))
        : Optional.empty();
  }

  /** Reports options that select nothing in any file. */
  private void validateSelection(SchemaSurvey survey) {
    if (!survey.pathsBySchema.isEmpty()) {
      return;
    }
    if (survey.otherTables != null) {
      String table = planner.givenOptions().get("table");
      throw new IllegalArgumentException(
          "%s The tables are: %s."
              .formatted(
                  table == null
                      ? "Set the option table to select a table."
                      : "Option table is '%s', but no input file has that table.".formatted(table),
                  survey.otherTables.isEmpty() ? "none" : String.join(", ", survey.otherTables)));
    }
    SchemaSurvey.Failure missing = survey.firstMissingSelection;
    if (missing != null) {
      throw new IllegalArgumentException(
          "Invalid options for %s: they match no input file. In %s: %s"
              .formatted(planner.format().shortName(), missing.path(), missing.reason()));
    }
  }

  /** The error for a conflict starts with {@code context}, and ends with {@code otherRemedy}. */
  static StructType mergeSchemas(
      Map<StructType, String> pathsBySchema, String context, String otherRemedy) {
    StructType merged = new StructType();
    for (Map.Entry<StructType, String> entry : pathsBySchema.entrySet()) {
      StructType file = entry.getKey();
      if (!(TypeEvolution.merge(merged, file) instanceof StructType wider)) {
        throw new IllegalArgumentException(
            "%s: %s. Read the files separately%s."
                .formatted(context, describeConflict(merged, file, entry.getValue()), otherRemedy));
      }
      merged = wider;
    }
    return merged;
  }

  private static String describeConflict(StructType merged, StructType file, String path) {
    int[] indices = FieldMatcher.matchFields(file, merged);
    int conflict =
        IntStream.range(0, indices.length)
            .filter(i ->
                indices[i] != FieldMatcher.ABSENT
                    && TypeEvolution.merge(
                            merged.apply(indices[i]).dataType(), file.apply(i).dataType())
                        == null)
            .findFirst()
            .orElseThrow();
    return "column %s has the type %s in %s and %s in earlier files, and no type holds both"
        .formatted(
            file.apply(conflict).name(),
            file.apply(conflict).dataType().sql(),
            path,
            merged.apply(indices[conflict]).dataType().sql());
  }

  private SchemaSurvey surveyFirstFiles(Predicate<SchemaSurvey> isComplete) {
    try {
      return SchemaSurvey.run(
          planner.format(),
          planner.options().options(),
          planner.fileOpener(),
          files.stream().limit(MAX_DRIVER_FILE_COUNT).iterator(),
          isComplete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SchemaSurvey surveyAllFiles(SchemaSurvey.StopCondition isComplete) {
    SchemaSurvey survey = surveyFirstFiles(isComplete);
    if (isComplete.test(survey) || files.size() <= MAX_DRIVER_FILE_COUNT) {
      return survey;
    }
    List<SchemaSurvey.FileRef> remaining =
        new ArrayList<>(files.subList(MAX_DRIVER_FILE_COUNT, files.size()));
    SurveyTask task =
        new SurveyTask(
            planner.format().getClass(),
            planner.options().options(),
            new SerializableConfiguration(planner.hadoopConf()),
            isComplete);
    List<SchemaSurvey> parts =
        JavaSparkContext.fromSparkContext(planner.session().sparkContext())
            .parallelize(remaining, Math.min(remaining.size(), 4 * planner.getParallelism()))
            .mapPartitions(task)
            .collect();
    for (SchemaSurvey part : parts) {
      if (!isComplete.test(survey)) {
        survey.append(part);
      }
    }
    return survey;
  }
}
