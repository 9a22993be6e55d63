package dev.bowyer.parquet.internal;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The validated options of one write.
 *
 * @param codec Parquet's name of the compression, such as {@code SNAPPY}
 * @param partitionColumns the names as the schema spells them
 * @param hadoopOptions the options with a dot in their name, such as a file system's settings
 */
record WriteOptions(
    Path path, String codec, List<String> partitionColumns, Map<String, String> hadoopOptions) {
  private static final String PARTITION_COLUMNS = DataSourceUtils.PARTITIONING_COLUMNS_KEY();
  private static final String OVERWRITE_MODE = "partitionoverwritemode";
  private static final Set<String> NAMES =
      Set.of("path", "compression", PARTITION_COLUMNS, OVERWRITE_MODE);

  static WriteOptions parse(
      Dataset<Row> rows, SaveMode mode, scala.collection.immutable.Map<String, String> parameters) {
    Map<String, String> hadoopOptions = new HashMap<>(asJava(parameters));
    CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(Map.copyOf(hadoopOptions));
    hadoopOptions.keySet().removeIf(name -> NAMES.contains(name.toLowerCase(Locale.ROOT)));
    for (String name : hadoopOptions.keySet()) {
      if (!name.contains(".")
          || (name.startsWith("parquet.") && !name.equals("parquet.compression"))) {
        throw new IllegalArgumentException(
            "bowyer-parquet has no option %s. Its option is compression. Remove %s, or write with format(\"parquet\")."
                .formatted(name, name));
      }
    }
    String path = options.getOrDefault("path", "");
    if (path.isEmpty()) {
      throw new IllegalArgumentException(
          "bowyer-parquet needs an output directory. Pass it to save(path).");
    }
    SQLConf conf = rows.sparkSession().sessionState().conf();
    List<String> partitionColumns = parsePartitionColumns(options, rows.schema(), conf);
    String overwriteMode =
        options.getOrDefault(
            OVERWRITE_MODE, conf.getConfString(SQLConf.PARTITION_OVERWRITE_MODE().key()));
    if (mode == SaveMode.Overwrite
        && !partitionColumns.isEmpty()
        && !overwriteMode.equalsIgnoreCase("static")) {
      throw new IllegalArgumentException(
          ("bowyer-parquet overwrites a whole directory, but partitionOverwriteMode is %s. Write each"
                  + " partition to its own directory, or set the option partitionOverwriteMode=static.")
              .formatted(overwriteMode));
    }
    String codec = new ParquetOptions(parameters, conf).compressionCodecClassName();
    return new WriteOptions(new Path(path), codec, partitionColumns, hadoopOptions);
  }

  private static List<String> parsePartitionColumns(
      CaseInsensitiveStringMap options, StructType schema, SQLConf conf) {
    String encodedNames = options.getOrDefault(PARTITION_COLUMNS, "[]");
    List<String> columns = new ArrayList<>();
    for (String name : asJava(DataSourceUtils.decodePartitioningColumns(encodedNames))) {
      List<StructField> matches =
          Arrays.stream(schema.fields())
              .filter(field -> (Boolean) conf.resolver().apply(field.name(), name))
              .toList();
      if (matches.size() != 1
          || !(matches.get(0).dataType() instanceof AtomicType)
          || columns.contains(matches.get(0).name())
          || columns.size() == schema.size() - 1) {
        throw new IllegalArgumentException(
            "Cannot partition by %s. It must be one of the columns %s, and not nested. Name each column once, and leave at least one as data."
                .formatted(name, List.of(schema.fieldNames())));
      }
      columns.add(matches.get(0).name());
    }
    return columns;
  }
}
