package dev.bowyer.sdk.internal.options;

import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that every format has. */
public record CommonOptions(
    ParseMode mode,
    @Nullable String badRecordsPath,
    @Nullable String metricsPath,
    String corruptColumn,
    @Nullable String filePathColumn,
    int batchSize,
    boolean splitFiles,
    boolean mergeSchema,
    boolean aggregatePushdown)
    implements Serializable {

  private static final Option<String> MODE =
      Option.choice(
          "mode",
          "Whether corrupt data fails the query (the default), is skipped, or gives a row of nulls.",
          Stream.of(ParseMode.values()).map(ParseMode::name).toArray(String[]::new));
  private static final Option<String> BAD_RECORDS_PATH =
      declareNonBlank(
          "badRecordsPath", "Skips corrupt data, and records it in this directory.", "a path");
  private static final Option<String> METRICS_PATH =
      declareNonBlank("metricsPath", "Writes each file's counters to this directory.", "a path");
  private static final Option<String> CORRUPT_COLUMN =
      declareNonBlank("columnNameOfCorruptRecord", "The column that PERMISSIVE adds.", "a name");
  private static final Option<String> FILE_PATH_COLUMN =
      declareNonBlank(
          "filePathColumn", "Adds a column with the path of each row's file.", "a name");
  private static final Option<Long> BATCH_SIZE =
      Option.integer("batchSize", "The number of rows in a batch.", 1, 1 << 20).withDefault("8192");
  private static final Option<Boolean> SPLIT_FILES =
      Option.flag("splitFiles", "Whether several tasks may share a file.").withDefault("true");
  private static final Option<Boolean> MERGE_SCHEMA =
      Option.flag(
          "mergeSchema",
          "Whether the table has the columns of all files, if they carry their own.");
  private static final Option<Boolean> AGGREGATE_PUSHDOWN =
      Option.flag("aggregatePushdown", "Whether the scan's tasks may compute aggregates.")
          .withDefault("true");

  private static final List<Option<?>> DECLARATIONS =
      List.of(
          MODE,
          BAD_RECORDS_PATH,
          METRICS_PATH,
          CORRUPT_COLUMN,
          FILE_PATH_COLUMN,
          BATCH_SIZE,
          SPLIT_FILES,
          MERGE_SCHEMA,
          AGGREGATE_PUSHDOWN);
  private static final List<Option<?>> OVERRIDABLE =
      List.of(FILE_PATH_COLUMN, MERGE_SCHEMA, AGGREGATE_PUSHDOWN);

  /** A format's own option takes precedence over a common option that a later release added. */
  public static List<Option<?>> getDeclarations(List<Option<?>> formatOptions) {
    return DECLARATIONS.stream()
        .filter(option ->
            !OVERRIDABLE.contains(option)
                || formatOptions.stream()
                    .map(Option::name)
                    .noneMatch(option.name()::equalsIgnoreCase))
        .toList();
  }

  public boolean isFilePathColumn(String name) {
    return name.equalsIgnoreCase(filePathColumn);
  }

  /** Rejects a {@code filePathColumn} among {@code names}, each of which is {@code description}. */
  public void validateFilePathColumn(String[] names, String description) {
    if (Stream.of(names).anyMatch(this::isFilePathColumn)) {
      throw new IllegalArgumentException(
          "Option filePathColumn is '%s', which is %s. Choose another name."
              .formatted(filePathColumn, description));
    }
  }

  static CommonOptions parse(
      Options options, List<Option<?>> declared, String defaultCorruptColumn) {
    Optional<String> badRecordsPath = options.find(BAD_RECORDS_PATH);
    Optional<ParseMode> mode = options.find(MODE).map(ParseMode::valueOf);
    if (mode.isPresent() && badRecordsPath.isPresent()) {
      throw new IllegalArgumentException(
          "Cannot set both mode (%s) and badRecordsPath (%s). Remove one."
              .formatted(mode.get(), badRecordsPath.get()));
    }
    CommonOptions common =
        new CommonOptions(
            mode.orElse(badRecordsPath.isPresent() ? ParseMode.DROPMALFORMED : ParseMode.FAILFAST),
            badRecordsPath.orElse(null),
            options.find(METRICS_PATH).orElse(null),
            options.find(CORRUPT_COLUMN).orElse(defaultCorruptColumn),
            declared.contains(FILE_PATH_COLUMN)
                ? options.find(FILE_PATH_COLUMN).orElse(null)
                : null,
            options.get(BATCH_SIZE).intValue(),
            options.get(SPLIT_FILES),
            declared.contains(MERGE_SCHEMA) && options.get(MERGE_SCHEMA),
            !declared.contains(AGGREGATE_PUSHDOWN) || options.get(AGGREGATE_PUSHDOWN));
    common.validateFilePathColumn(
        new String[] {common.corruptColumn}, "the value of columnNameOfCorruptRecord");
    return common;
  }

  private static Option<String> declareNonBlank(String name, String description, String expected) {
    return Option.of(
        name,
        description,
        expected,
        value -> {
          if (value.isBlank()) {
            throw new IllegalArgumentException();
          }
          return value;
        });
  }
}
