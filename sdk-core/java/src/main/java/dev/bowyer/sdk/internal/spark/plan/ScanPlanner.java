package dev.bowyer.sdk.internal.spark.plan;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.internal.badrecords.CommonCounters;
import dev.bowyer.sdk.internal.badrecords.ScanExecution;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.options.ParseMode;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.spark.filter.FilterTranslator;
import dev.bowyer.sdk.internal.spark.filter.FilterTranslator.NameSyntax;
import dev.bowyer.sdk.internal.spark.schema.SchemaMatcher;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A format with a user's options, on the driver, for V1 and V2 alike.
 *
 * <p>The constructor validates the options and loads the library. In a task, {@code
 * ignoreCorruptFiles} would suppress such failures.
 */
public final class ScanPlanner {
  private final FormatProvider format;
  private final SparkSession session;
  private final CaseInsensitiveStringMap givenOptions;
  private final Configuration hadoopConf;
  private final FileOpener fileOpener;
  private final ResolvedOptions options;
  private final String corruptColumn;
  private final @Nullable AllTablesPlan allTables;
  private final @Nullable StructType fixedSchema;

  /** The columns of {@link #fixedSchema} that the format can filter. */
  private final List<String> filterableColumns;

  private final boolean splittable;
  private final OptionalDouble bytesPerRow;

  public ScanPlanner(FormatProvider format, SparkSession session, Map<String, String> given) {
    this.format = format;
    this.session = session;
    this.givenOptions = new CaseInsensitiveStringMap(given);
    // Spark's own error for an invalid value does not name the option.
    new Options(given, Map.of()).find(Option.flag(ListingValidator.RECURSIVE_OPTION, ""));
    this.hadoopConf = session.sessionState().newHadoopConfWithOptions(toScalaMap(given));
    this.fileOpener = new FileOpener(hadoopConf, () -> {});
    this.options =
        PinnedOptions.find(givenOptions)
            .orElseGet(() ->
                ResolvedOptions.resolve(
                    format.options(), given, sqlConf().columnNameOfCorruptRecord(), hadoopConf));
    this.corruptColumn = options.common().corruptColumn();
    try (FormatReader reader = format.reader(options.options())) {
      this.allTables = AllTablesPlan.parse(givenOptions, format.shortName(), reader);
      this.fixedSchema =
          allTables != null
              ? AllTablesPlan.HEADER
              : reader.schema().map(SparkTypes::convertSchema).orElse(null);
      this.filterableColumns =
          fixedSchema == null
              ? List.of()
              : Stream.of(fixedSchema.fieldNames()).filter(reader::filters).toList();
      this.splittable = reader.splittable() && options.common().splitFiles();
      this.bytesPerRow = reader.bytesPerRow();
    }
    if (fixedSchema != null) {
      SchemaMatcher.validateCorruptColumn(corruptColumn, fixedSchema);
      validateDecodedColumns(fixedSchema);
    }
  }

  public static scala.collection.immutable.Map<String, String> toScalaMap(Map<String, String> map) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(map));
  }

  public FormatProvider format() {
    return format;
  }

  public SparkSession session() {
    return session;
  }

  public SQLConf sqlConf() {
    return session.sessionState().conf();
  }

  public Configuration hadoopConf() {
    return hadoopConf;
  }

  /** Returns all options that the user gave, including Spark's. */
  public CaseInsensitiveStringMap givenOptions() {
    return givenOptions;
  }

  public ResolvedOptions options() {
    return options;
  }

  public List<Counter> counters() {
    return CommonCounters.appendTo(format.counters());
  }

  public OptionalDouble bytesPerRow() {
    return bytesPerRow;
  }

  public boolean isSplittable(Path file) {
    return splittable && !fileOpener.isCompressed(file);
  }

  /** Returns the data columns, or null if they come from the files and {@code files} is empty. */
  public @Nullable StructType inferSchema(Collection<FileStatus> files) {
    StructType schema =
        fixedSchema != null ? fixedSchema : new SchemaInference(this, files).inferSchema();
    if (schema == null) {
      return null;
    }
    validateDecodedColumns(schema);
    if (options.common().mode() == ParseMode.PERMISSIVE) {
      schema = schema.add(corruptColumn, DataTypes.StringType);
    }
    String filePathColumn = options.common().filePathColumn();
    return filePathColumn == null ? schema : schema.add(filePathColumn, DataTypes.StringType);
  }

  /** Returns the columns of {@code dataSchema} that come from the content of the files. */
  public StructType getContentColumns(StructType dataSchema) {
    return new StructType(
        Arrays.stream(dataSchema.fields())
            .filter(column -> !options.common().isFilePathColumn(column.name()))
            .toArray(StructField[]::new));
  }

  /** Validates a user's data columns, as far as that is possible without reading a file. */
  public void validateSchema(StructType dataSchema) {
    new ColumnValidator(this).validateFilePathColumn(dataSchema);
    SchemaMatcher.validateGivenSchema(
        format.shortName(), getContentColumns(dataSchema), fixedSchema, corruptColumn);
  }

  /** Returns a translator for the columns of {@code dataSchema} that the format can filter. */
  public FilterTranslator createFilterTranslator(StructType dataSchema, NameSyntax syntax) {
    StructType content = getContentColumns(dataSchema);
    if (fixedSchema != null) {
      Map<String, StructField> fields =
          SchemaMatcher.matchFixedSchema(content, fixedSchema, corruptColumn);
      return new FilterTranslator(
          selectColumns(
              content, name -> filterableColumns.contains(requireNonNull(fields.get(name)).name())),
          syntax);
    }
    try (FormatReader reader = format.reader(options.options())) {
      return new FilterTranslator(selectColumns(content, reader::filters), syntax);
    }
  }

  public ReadPlan createReadPlan(ScanSchema schema, Map<String, Filter> filters, long limit) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(session.sparkContext());
    // A streaming query's job group is its run id.
    String runId = String.valueOf(context.getLocalProperty("spark.jobGroup.id"));
    return new ReadPlan(
        format.getClass(),
        options,
        new ScanSchema(getContentColumns(schema.data()), schema.partitions(), schema.output()),
        filters,
        limit,
        allTables,
        ScanExecution.start(runId),
        context.broadcast(new SerializableConfiguration(hadoopConf)));
  }

  /** Returns the minimum number of tasks that Spark plans for a scan. */
  public int getParallelism() {
    return Stream.of("spark.sql.files.minPartitionNum", "spark.sql.leafNodeDefaultParallelism")
        .filter(sqlConf()::contains)
        .map(key -> Integer.valueOf(session.conf().get(key)))
        .findFirst()
        .orElseGet(session.sparkContext()::defaultParallelism);
  }

  FileOpener fileOpener() {
    return fileOpener;
  }

  /** Returns the format's schema, unless its files carry their own. */
  Optional<StructType> fixedSchema() {
    return Optional.ofNullable(fixedSchema);
  }

  /** Returns whether a bad file fails the query. */
  boolean failsFast() {
    return options.common().mode() == ParseMode.FAILFAST
        && !hadoopConf.getBoolean("ignoreCorruptFiles", false)
        && !sqlConf().ignoreCorruptFiles();
  }

  private void validateDecodedColumns(StructType decoded) {
    options.common().validateFilePathColumn(decoded.fieldNames(), "a column of the format");
  }

  private StructType selectColumns(StructType schema, Predicate<String> isFilterable) {
    return new StructType(
        Arrays.stream(schema.fields())
            .filter(column -> !column.name().equals(corruptColumn))
            .filter(column -> isFilterable.test(column.name()))
            .toArray(StructField[]::new));
  }
}
