package dev.bowyer.sdk.internal.spark.function;

import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.options.ParseMode;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.spark.schema.SchemaMatcher;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;

/** {@code from_FORMAT(binary [, options])}, which decodes each value as a file of the format. */
public record FromFormat(FormatProvider format) implements SqlFunction {
  private static final List<String> COMMON_OPTIONS =
      List.of("mode", "columnNameOfCorruptRecord", "batchSize");

  /** The path that a decoder sees if the option {@code fileName} is not set. */
  private static final String DEFAULT_FILE_NAME = "<value>";

  /**
   * One validated call.
   *
   * @param rowType includes the corrupt-record column, if there is one
   */
  record Call(
      String name,
      Class<? extends FormatProvider> format,
      ResolvedOptions options,
      StructType rowType,
      String fileName)
      implements BoundFunction {
    @Override
    public Evaluator createEvaluator() {
      return new ValueDecoder(this);
    }
  }

  @Override
  public String name() {
    return "from_" + format.shortName().toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
  }

  @Override
  public String usage() {
    return "_FUNC_(binary[, options]) - Decodes the bytes as a file of the format %s, and returns an array of its rows."
        .formatted(format.shortName());
  }

  @Override
  public BoundFunction bind(DataType argumentType, FunctionOptions given) {
    if (!(argumentType instanceof BinaryType || argumentType instanceof NullType)) {
      throw new IllegalArgumentException(
          "The first argument of %s has the type %s. Expected BINARY. Convert text with CAST or unbase64."
              .formatted(name(), argumentType.sql()));
    }
    Option<String> schema = declareOption("schema", "The columns, in DDL.");
    Option<String> fileName = declareOption("fileName", "The file name that the decoder sees.");
    ResolvedOptions options =
        given.resolve(
            Stream.concat(format.options().stream(), Stream.of(schema, fileName)).toList(),
            COMMON_OPTIONS);
    Optional<String> path = options.options().find(fileName);
    if (path.isPresent()
        && new FileOpener(given.createHadoopConf(), () -> {})
            .isCompressed(new Path("/" + path.get()))) {
      throw new IllegalArgumentException(
          "Option %s is '%s', but %s does not decompress values. Decompress them first, and remove the suffix."
              .formatted(fileName.name(), path.get(), name()));
    }
    return new Call(
        name(),
        format.getClass(),
        options,
        resolveRowType(options, schema),
        path.orElse(DEFAULT_FILE_NAME));
  }

  /** A format's own option keeps its name, and the function's then has a prefix. */
  private Option<String> declareOption(String name, String description) {
    boolean hidden = format.options().stream().map(Option::name).anyMatch(name::equalsIgnoreCase);
    return Option.text(hidden ? "bowyer." + name : name, description);
  }

  private StructType resolveRowType(ResolvedOptions options, Option<String> schemaOption) {
    Optional<StructType> fixed;
    try (FormatReader reader = format.reader(options.options())) {
      fixed = reader.schema().map(SparkTypes::convertSchema);
    }
    StructType rowType =
        options
            .options()
            .find(schemaOption)
            .map(ddl -> parseSchema(schemaOption.name(), ddl))
            .or(() -> fixed)
            .orElseThrow(() ->
                new IllegalArgumentException(
                    ("%s requires the option %s, because the columns depend on the data. Give them in DDL,"
                            + " such as 'id INT, value DOUBLE', or use schema.toDDL() of a loaded sample file.")
                        .formatted(name(), schemaOption.name())));
    String corruptColumn = options.common().corruptColumn();
    fixed.ifPresent(schema -> SchemaMatcher.validateCorruptColumn(corruptColumn, schema));
    SchemaMatcher.validateGivenSchema(name(), rowType, fixed.orElse(null), corruptColumn);
    return options.common().mode() == ParseMode.PERMISSIVE
            && rowType.getFieldIndex(corruptColumn).isEmpty()
        ? rowType.add(corruptColumn, DataTypes.StringType)
        : rowType;
  }

  private static StructType parseSchema(String optionName, String ddl) {
    StructType schema;
    try {
      schema = StructType.fromDDL(ddl).asNullable();
    } catch (Exception e) { // Spark's ParseException is checked, and Scala does not declare it.
      throw new IllegalArgumentException(
          "Option %s is '%s'. It takes columns in DDL, such as 'id INT, value DOUBLE'. %s"
              .formatted(optionName, ddl, e.getMessage()),
          e);
    }
    if (Stream.of(schema.fieldNames()).distinct().count() < schema.size()) {
      throw new IllegalArgumentException(
          "Option %s is '%s', which repeats a column name. Name each column once."
              .formatted(optionName, ddl));
    }
    return schema;
  }
}
