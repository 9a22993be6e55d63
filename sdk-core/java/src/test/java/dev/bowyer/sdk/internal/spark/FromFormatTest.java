package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.CorruptInputException;
import dev.bowyer.sdk.internal.spark.SequentialSourceTest.DigitSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The results and options of {@code from_FORMAT}, for a record format and a sequential one. */
class FromFormatTest {
  private final SparkSession spark = TestSpark.createSession(Map.of());

  @TempDir private Path directory;

  FromFormatTest() {
    new DigitSource().registerFunctions(spark);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
  void decodesEachValueInOrder(String factoryMode) {
    spark.conf().set("spark.sql.codegen.factoryMode", factoryMode);
    spark.conf().set("spark.sql.codegen.wholeStage", factoryMode.equals("CODEGEN_ONLY"));
    Dataset<Row> rows =
        spark.sql(
            """
            SELECT id, reading.bus, reading.unit
            FROM (SELECT id, binary(elt(int(id) + 1, '1\n2\n3\n', NULL, '', '4\n', '4\n')) AS value
                  FROM range(0, 5, 1, 1)),
              LATERAL inline(from_lines(value, map('batchSize', 2, 'mode', 'FAILFAST'))) AS reading
            """);
    assertThat(collectText(rows)).containsExactly("0,1,ft", "0,2,ft", "0,3,ft", "3,4,ft", "4,4,ft");
  }

  @Test
  void nullGivesNullAndNoBytesGiveNoRows() {
    assertThat(query("from_lines(NULL), from_lines(binary(NULL)), size(from_lines(X''))"))
        .isEqualTo("null,null,0");
  }

  @Test
  void resultsOutliveLaterCalls() {
    assertThat(
            query("to_json(transform(array('1\n', '2\n'), text -> from_lines(binary(text)).bus))"))
        .isEqualTo("[[1],[2]]");
  }

  @Test
  void corruptDataFailsTheQueryByDefault() {
    assertThatThrownBy(() -> query("from_lines(binary('1\nx\n'))"))
        .rootCause()
        .isInstanceOf(CorruptInputException.class)
        .hasMessageContainingAll(
            "from_lines", "X'310A780A'", "at offset 2 (2 bytes): not a digit", "mode=PERMISSIVE")
        .hasMessageNotContaining("badRecordsPath");
  }

  @ParameterizedTest
  @CsvSource({"DROPMALFORMED, 1x2yz3", "DROPMALFORMED, !1", "PERMISSIVE, 1x2yz3", "PERMISSIVE, !1"})
  void eachModeGivesTheRowsOfLoad(String mode, String digits) throws IOException {
    String path = "file:" + LineSource.writeFile(directory.resolve("corrupt"), digits);
    Dataset<Row> decoded =
        spark
            .read()
            .format("binaryFile")
            .load(path)
            .selectExpr(
                "inline(from_lines(content, map('mode', '%s', 'fileName', '%s')))"
                    .formatted(mode, path));
    Dataset<Row> loaded = spark.read().format(LineSource.FORMAT).option("mode", mode).load(path);
    assertThat(decoded.dtypes()).isEqualTo(loaded.dtypes());
    assertThat(decoded.collectAsList()).isEqualTo(loaded.collectAsList());
  }

  @Test
  void sideFilesAreReadDuringAnalysisAndDistinguishCalls() throws IOException {
    Path units = directory.resolve("units");
    String call = "from_lines(value, map('units', '%s'))[0].unit".formatted(units);
    Files.writeString(units, "m");
    Dataset<Row> first =
        spark
            .range(1)
            .selectExpr("binary(id || '\n') AS value")
            .selectExpr("value", call + " AS first");
    Files.writeString(units, "km");
    Dataset<Row> both = first.selectExpr("first", call);
    Files.delete(units);
    assertThat(collectText(both)).containsExactly("m,km");
  }

  @Test
  void schemaSelectsColumnsOfAFixedSchema() {
    assertThat(query("to_json(from_lines(binary('7\n'), map('schema', 'UNIT STRING, bus INT')))"))
        .isEqualTo("[{\"UNIT\":\"ft\",\"bus\":7}]");
  }

  @Test
  void schemaIsMatchedWithEachValueOfASequentialFormat() {
    String schema =
        "nested MAP<STRING, STRUCT<range: ARRAY<BIGINT>>>, negated DECIMAL(20), absent INT";
    assertThat(
            query("to_json(" + callDigits("a2", "'table', 'a', 'schema', '" + schema + "'") + ")"))
        .isEqualTo("[{\"nested\":{\"key\":{\"range\":[0,1]}},\"negated\":18446744073709551614}]");
    assertThat(
            query(
                "size(" + callDigits("b2", "'table', 'a', 'schema', 'negated DECIMAL(20)'") + ")"))
        .isEqualTo("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          "'schema', 'negated DECIMAL(20)'"       | Set the option table of from_digits to select a table. A value has the tables: a.
          "'table', 'a', 'schema', 'negated INT'" | the type DECIMAL(20,0), which does not fit INT in the option schema
          "'table', 'a', 'schema', 'other INT'"   | none of the columns of the option schema, only negated, nested
          """)
  void aValueThatTheOptionsDoNotDescribeFailsTheQuery(String options, String message) {
    assertThatThrownBy(() -> query(callDigits("a2", options))).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          from_lines()                                     | Invalid number of arguments for from_lines: 0
          from_lines('text')                               | has the type STRING. Expected BINARY
          from_lines(X'', 'mode')                          | Expected a constant map
          from_lines(X'', map('mode', string(id)))         | Expected a constant map
          from_lines(X'', map('mode', NULL))               | Option mode of from_lines is null
          from_lines(X'', map('mode', 'a', 'MODE', 'b'))   | Option MODE of from_lines is set twice
          from_lines(X'', map('mode', 'ignore'))           | Option mode is 'ignore'
          from_lines(X'', map('unit', 'm'))                | option unit. Did you mean units?
          from_lines(X'', map('units', 'absent.txt'))      | Option units names 'absent.txt'
          from_lines(X'', map('badRecordsPath', 'bad'))    | does not support the option badRecordsPath
          from_lines(X'', map('metricsPath', 'metrics'))   | does not support the option metricsPath
          from_lines(X'', map('filePathColumn', 'path'))   | does not support the option filePathColumn
          from_lines(X'', map('ignoreCorruptFiles', true)) | does not support the option ignoreCorruptFiles
          from_lines(X'', map('fileName', 'a.txt.gz'))     | does not decompress values
          from_lines(X'', map('schema', 'bus'))            | It takes columns in DDL
          from_lines(X'', map('schema', 'a INT, a INT'))   | repeats a column name
          from_lines(X'', map('schema', 'speed INT'))      | there is no column speed
          from_lines(X'', map('columnNameOfCorruptRecord', 'bus')) | which is a column of the format
          from_digits(X'', map('table', 'a'))              | from_digits requires the option schema
          """)
  void anInvalidCallIsRejectedDuringAnalysis(String call, String message) {
    assertThatThrownBy(() -> spark.sql("SELECT " + call + " FROM range(1)"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void plansAndTheCatalogNameTheFunction() {
    Dataset<Row> rows =
        spark.range(1).selectExpr("binary(NULL) AS value").selectExpr("from_lines(value)");
    assertThat(rows.columns()).containsExactly("from_lines(value)");
    assertThat(rows.queryExecution().analyzed().toJSON()).contains("FunctionCall");
    List<String> description = collectText(spark.sql("DESCRIBE FUNCTION from_lines"));
    assertThat(description).anyMatch(line -> line.contains("from_lines(binary[, options])"));
  }

  private static String callDigits(String text, String options) {
    return "from_digits(binary('%s'), map(%s))".formatted(text, options);
  }

  private String query(String expressions) {
    return collectText(spark.sql("SELECT " + expressions)).get(0);
  }
}
