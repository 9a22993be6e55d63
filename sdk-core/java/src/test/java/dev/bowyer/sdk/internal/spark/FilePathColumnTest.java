package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The option {@code filePathColumn} adds the path of each row's file. */
class FilePathColumnTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void everyRowHasItsUnencodedPath(ReadPath path) throws IOException {
    Path first = LineSource.writeFile(directory.resolve("day=1/a 100%.txt"), "1x");
    Path second = LineSource.writeFile(directory.resolve("day=2/b.txt"), "2");
    LineSource.writeFile(directory.resolve("day=2/c.txt"), "3");
    Dataset<Row> rows =
        path.read(
            TestSpark.getSession(),
            directory,
            Map.of("filePathColumn", "file", "mode", "PERMISSIVE"),
            "file <> 'file:%s/day=2/c.txt'".formatted(directory));
    assertThat(rows.columns()).endsWith("_corrupt_record", "file", "day");
    assertThat(collectText(rows.select("bus", "file")))
        .containsExactlyInAnyOrder("1,file:" + first, "null,file:" + first, "2,file:" + second);
  }

  @Test
  void filterSkipsTheOtherFiles() throws IOException {
    LineSource.writeFile(directory.resolve("good.txt"), "12");
    LineSource.writeFile(directory.resolve("bad.txt"), "!");
    Dataset<Row> rows = createReader(LineSource.FORMAT).load(directory.toString());
    assertThat(collectText(rows.where("file LIKE '%good.txt' AND bus > 1").select("bus")))
        .containsExactly("2");
  }

  @Test
  void aggregateByPathIsPushedDown() throws IOException {
    Path first = LineSource.writeFile(directory.resolve("a.txt"), "12");
    Path second = LineSource.writeFile(directory.resolve("b.txt"), "345");
    Dataset<Row> groups =
        createReader(LineSource.FORMAT)
            .load(directory.toString())
            .groupBy("file")
            .agg(Map.of("file", "count"));
    assertThat(collectText(groups))
        .containsExactlyInAnyOrder("file:" + first + ",2", "file:" + second + ",3");
    assertThat(groups.queryExecution().executedPlan().toString()).contains("PushedAggregation");
  }

  @Test
  void givenSchemaMustHaveTheColumnAsAString() throws IOException {
    Path file = LineSource.writeFile(directory.resolve("a.txt"), "1");
    DataFrameReader reader = createReader(LineSource.FORMAT);
    assertThat(collectText(reader.schema("FILE STRING, bus INT").load(file.toString())))
        .containsExactly("file:" + file + ",1");
    for (String schema : new String[] {"bus INT", "bus INT, file INT"}) {
      assertThatThrownBy(() -> reader.schema(schema).load(file.toString()))
          .hasMessageContaining("filePathColumn is 'file', but the schema has no STRING column");
    }
  }

  @ParameterizedTest
  @EnumSource
  void nameOfAnotherColumnIsRejected(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("day=1/a.txt"), "1");
    assertThatThrownBy(() -> path.read(directory, Map.of("filePathColumn", "UNIT")).collect())
        .hasStackTraceContaining("filePathColumn is 'UNIT', which is a column of the format");
    assertThatThrownBy(() -> path.read(directory, Map.of("filePathColumn", "day")).collect())
        .hasStackTraceContaining("filePathColumn is 'day', which is a partition column");
  }

  @Test
  void columnOfAFileWithItsOwnSchemaIsNotReplaced() throws IOException {
    Path first = directory.resolve("a");
    Path second = directory.resolve("b");
    SchemaSource.writeFile(first, "SELECT 1 n");
    SchemaSource.writeFile(second, "SELECT 2 n, 'x' file");
    DataFrameReader reader = createReader(SchemaSource.FORMAT);
    assertThat(collectText(reader.load(first.toString()))).containsExactly("1,file:" + first);
    assertThatThrownBy(() -> reader.load(second.toString()))
        .hasMessageContaining("which is a column of the format");
    assertThatThrownBy(() -> reader.load(directory.toString()).collect())
        .hasStackTraceContaining("which is a column of file:" + second);
    assertThatThrownBy(() -> reader.schema("n INT, file STRING").load(second.toString()))
        .hasMessageContaining("which is a column of file:" + second);
  }

  private static DataFrameReader createReader(String format) {
    return TestSpark.getSession().read().format(format).option("filePathColumn", "file");
  }
}
