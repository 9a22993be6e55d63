package dev.bowyer.conformance;

import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nullif;
import static org.apache.spark.sql.functions.unhex;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** Compares the samples' rows with a Parquet or CSV file that another program wrote. */
record OracleCheck(FormatUnderTest tested, Path file) {
  private static final String FILE_REMEDY =
      "name a Parquet file, or a .csv file with a header line. Each of its columns must have the"
          + " name of one of the format's columns, or a path such as q[0] or position.x, and values"
          + " of a compatible type.";
  private static final String VALUE_REMEDY =
      "correct the decoder or the oracle. The oracle's file must hold the rows of all samples,"
          + " with exact values.";

  void run() {
    compare(tested.readSamples(tested.createReader(tested.spark)));
  }

  void compare(Dataset<Row> samples) {
    String description = "the oracle's file " + file;
    Dataset<Row> oracle = tested.run(description, FILE_REMEDY, this::loadOracle);
    List<String> names = List.of(oracle.columns());
    if (names.isEmpty()) {
      throw FormatUnderTest.createFailure(file + " has no columns.", FILE_REMEDY);
    }
    Dataset<Row> actual =
        tested.run(
            description,
            FILE_REMEDY,
            () -> selectEach(samples, names, name -> findColumn(samples, name)));
    Function<String, DataType> getType = name -> actual.schema().apply(name).dataType();
    Dataset<Row> expected =
        isCsv() ? selectEach(oracle, names, name -> parseCell(name, getType.apply(name))) : oracle;
    Dataset<Row> decoded =
        isCsv() ? selectEach(actual, names, name -> toCell(name, getType.apply(name))) : actual;

    // A union widens both sides to common types, where a cast could hide lost digits.
    CollectedRows expectedRows =
        tested.collect(description, FILE_REMEDY, () -> expected.unionByName(decoded.limit(0)));
    CollectedRows actualRows =
        tested.collect(description, FILE_REMEDY, () -> expected.limit(0).unionByName(decoded));
    RowChecks.assertNoDifference(
        "the columns " + names + " for comparison with " + file,
        VALUE_REMEDY,
        expectedRows.findDifferenceInAnyOrder(actualRows));
  }

  private boolean isCsv() {
    return file.toString().toLowerCase(Locale.ROOT).matches(".*\\.csv(\\.gz)?");
  }

  private Dataset<Row> loadOracle() {
    return isCsv()
        ? tested
            .spark
            .read()
            .options(Map.of("header", "true", "multiLine", "true", "escape", "\""))
            .csv(file.toString())
        : tested.spark.read().parquet(file.toString());
  }

  private static Column findColumn(Dataset<Row> samples, String name) {
    boolean isTopLevel = Stream.of(samples.columns()).anyMatch(name::equalsIgnoreCase);
    return isTopLevel ? FormatUnderTest.quoteColumn(name) : expr(name);
  }

  private static Column parseCell(String name, DataType type) {
    Column cell = FormatUnderTest.quoteColumn(name);
    if (type instanceof BinaryType) {
      return unhex(cell);
    } else if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      return from_json(cell, type, Map.of("mode", "FAILFAST"));
    } else if (type instanceof IntegralType) {
      // pandas writes the integers of a column that has nulls as 1.0.
      return cell.cast(DataTypes.createDecimalType(DecimalType.MAX_PRECISION(), 6));
    }
    return cell.cast(type);
  }

  /** An empty CSV cell is null, so an empty string must equal it. */
  private static Column toCell(String name, DataType type) {
    Column column = FormatUnderTest.quoteColumn(name);
    return type instanceof StringType || type instanceof BinaryType
        ? nullif(column, lit("").cast(type))
        : column;
  }

  private static Dataset<Row> selectEach(
      Dataset<Row> rows, List<String> names, Function<String, Column> createColumn) {
    return rows.select(
        names.stream().map(name -> createColumn.apply(name).as(name)).toArray(Column[]::new));
  }
}
