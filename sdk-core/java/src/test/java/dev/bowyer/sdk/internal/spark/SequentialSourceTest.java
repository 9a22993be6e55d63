package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.ColumnType.Scalar.FLOAT32;
import static dev.bowyer.sdk.ColumnType.Scalar.INT32;
import static dev.bowyer.sdk.ColumnType.Scalar.STRING;
import static dev.bowyer.sdk.ColumnType.Scalar.UINT32;
import static dev.bowyer.sdk.ColumnType.Scalar.UINT64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.SequentialSource;
import dev.bowyer.sdk.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sequential format in Spark. */
class SequentialSourceTest {
  /** A file is a table's one-letter name and a digit for each row. The name ! has endless rows. */
  public static final class DigitSource extends SequentialSource {
    private static final List<ColumnType.Field> COLUMNS =
        List.of(
            UINT64.toField("negated"),
            ColumnType.mapOf(
                    STRING,
                    ColumnType.structOf(List.of(ColumnType.arrayOf(INT32).toField("range"))))
                .toField("nested"));

    @Override
    public String shortName() {
      return "digits";
    }

    @Override
    protected SequentialFormat createFormat(Options options) {
      return DigitSource::decode;
    }

    private static void decode(InputStream input, Tables tables) throws IOException {
      int name = input.read();
      Tables.Table table = tables.declareTable(Character.toString(name), COLUMNS);
      for (int next; (next = name == '!' ? '1' : input.read()) >= 0; ) {
        int digit = Integer.parseInt(Character.toString(next));
        RowWriter row = table.startRow();
        if (row == null) {
          return;
        }
        row.append(-digit);
        row.begin();
        row.append("key");
        row.begin();
        row.begin();
        for (int i = 0; i < digit; i++) {
          row.append(i);
        }
        row.end();
        row.end();
        row.end();
        row.finish();
      }
    }
  }

  /** A file is the name of a column type. Its one row has that type's test value. */
  public static final class TypeSource extends SequentialSource {
    @Override
    public String shortName() {
      return "types";
    }

    @Override
    protected SequentialFormat createFormat(Options options) {
      return (input, tables) -> {
        ColumnType type = ColumnType.Scalar.valueOf(new String(input.readAllBytes(), UTF_8));
        List<ColumnType.Field> columns =
            List.of(type.toField("value"), ColumnType.arrayOf(type).toField("items"));
        RowWriter row = tables.declareTable("t", columns).startRow();
        if (row != null) {
          Runnable append =
              type == FLOAT32
                  ? () -> row.append(0.5f)
                  : () -> row.append(type == UINT32 ? 4_294_967_295L : -1L);
          append.run();
          row.begin();
          append.run();
          row.end();
          row.finish();
        }
      };
    }
  }

  @TempDir private Path directory;

  @Test
  void readsNestedValuesUpToAParserFailureAndSkipsAFileWithoutTheTable() throws IOException {
    Files.writeString(directory.resolve("first"), "b1");
    Files.writeString(directory.resolve("second"), "a203x1");
    Dataset<Row> rows =
        createReader("a")
            .option("mode", "PERMISSIVE")
            .option("batchSize", 2)
            .load(directory.toString());
    assertThat(
            TestSpark.collectText(
                rows.selectExpr(
                    "negated", "to_json(nested)", "get_json_object(_corrupt_record, '$.offset')")))
        .containsExactly(
            "18446744073709551614,{\"key\":{\"range\":[0,1]}},null",
            "0,{\"key\":{\"range\":[]}},null",
            "18446744073709551613,{\"key\":{\"range\":[0,1,2]}},null",
            "null,null,5");
    assertThatThrownBy(() -> createReader("c").load(directory.toString()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("a, b");
  }

  @Test
  void uint32MergesAsA32BitInteger() throws IOException {
    DataFrameReader reader =
        createReader("t").format(TypeSource.class.getName()).option("mergeSchema", true);
    Files.writeString(directory.resolve("a"), "UINT32");
    Files.writeString(directory.resolve("b"), "INT32");
    assertThat(reader.load(directory.toString()).toJSON().collectAsList())
        .containsExactlyInAnyOrder(
            "{\"value\":4294967295,\"items\":[4294967295]}", "{\"value\":-1,\"items\":[-1]}");
    Files.writeString(directory.resolve("c"), "FLOAT32");
    assertThat(
            TestSpark.collectText(
                reader.load(directory.toString()).selectExpr("value", "items[0]")))
        .containsExactlyInAnyOrder("4.294967295E9,4.294967295E9", "-1.0,-1.0", "0.5,0.5");
    Files.writeString(directory.resolve("d"), "INT64");
    assertThatThrownBy(() -> reader.load(directory.toString())).hasMessageContaining("no type");
  }

  @Test
  void aLimitStopsAnEndlessParser() throws IOException {
    Path file = Files.writeString(directory.resolve("endless"), "!");
    assertThat(createReader("!").load(file.toString()).limit(10).collectAsList()).hasSize(10);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().endsWith(file.toString()));
  }

  private static DataFrameReader createReader(String table) {
    return TestSpark.getSession().read().format(DigitSource.class.getName()).option("table", table);
  }
}
