package dev.bowyer.cli.core;

import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.regexp_replace;
import static org.apache.spark.sql.functions.to_json;

import dev.bowyer.parquet.ParquetSource;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.rewrite.ParquetRewriter;
import org.apache.parquet.hadoop.rewrite.RewriteOptions;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * An output format of {@code convert}. Tasks write part files, which are merged without decoding.
 */
enum OutputFormat {
  PARQUET {
    @Override
    void writeParts(Dataset<Row> rows, Path directory) {
      rows.write().format(ParquetSource.NAME).save(directory.toString());
    }

    @Override
    void mergeParts(FileSystem fileSystem, List<Path> parts, Path mergedFile) throws IOException {
      try (ParquetRewriter rewriter =
          new ParquetRewriter(
              new RewriteOptions.Builder(fileSystem.getConf(), parts, mergedFile).build())) {
        rewriter.processBlocks();
      }
    }
  },

  CSV {
    @Override
    void writeParts(Dataset<Row> rows, Path directory) {
      StructField[] fields = rows.schema().fields();
      rows.select(Arrays.stream(fields).map(OutputFormat::toCsvColumn).toArray(Column[]::new))
          .write()
          .option("header", true)
          .option("escape", "\"")
          .option("ignoreLeadingWhiteSpace", false)
          .option("ignoreTrailingWhiteSpace", false)
          .option("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
          .csv(directory.toString());
    }

    @Override
    void mergeParts(FileSystem fileSystem, List<Path> parts, Path mergedFile) throws IOException {
      try (OutputStream out = fileSystem.create(mergedFile)) {
        for (Path part : parts) {
          try (InputStream in = new BufferedInputStream(fileSystem.open(part), 1 << 16)) {
            if (!part.equals(parts.get(0))) {
              skipHeader(in);
            }
            in.transferTo(out);
          }
        }
      }
    }
  };

  /**
   * A spreadsheet evaluates a cell with this prefix as a formula, unless an apostrophe precedes it.
   */
  private static final String FORMULA_PREFIX = "^(\\s*[=+\\-@]|[\\t\\r])";

  abstract void writeParts(Dataset<Row> rows, Path directory);

  abstract void mergeParts(FileSystem fileSystem, List<Path> parts, Path mergedFile)
      throws IOException;

  private static Column toCsvColumn(StructField field) {
    Column column = new Column("`" + field.name().replace("`", "``") + "`");
    DataType type = field.dataType();
    if (type instanceof StringType) {
      column = regexp_replace(column, FORMULA_PREFIX, "'$1");
    } else if (type instanceof DayTimeIntervalType) {
      column = column.cast("interval second").cast("decimal(20,6)");
    } else if (type instanceof BinaryType) {
      column = hex(column);
    } else if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      column = to_json(column);
    }
    return column.as(field.name().replaceFirst(FORMULA_PREFIX, "'$1"));
  }

  private static void skipHeader(InputStream in) throws IOException {
    boolean inQuotes = false;
    for (int next = in.read(); next != -1 && (inQuotes || next != '\n'); next = in.read()) {
      inQuotes ^= next == '"';
    }
  }
}
