package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.CorruptInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters select the right files. A bad file that a query excludes does not fail it. */
class FilePruningTest {
  @TempDir Path directory;

  private final SparkSession session = TestSpark.createSession(Map.of());

  @BeforeEach
  void writeFiles() throws IOException {
    LineSource.writeFile(directory.resolve("day=1/good.txt"), "12");
    LineSource.writeFile(directory.resolve("day=2/bad.txt"), "!");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "day = (SELECT CAST(max(id) AS INT) FROM range(2))",
        "day <= (SELECT max(id) FROM range(2))",
        "_metadata.file_name = 'good.txt'",
        "upper(_metadata.file_path) LIKE '%GOOD%' AND bus > 0",
        "_metadata.file_size > 2 OR day = 7",
        "_metadata.file_name = (SELECT max(concat('goo', char(id + 100), '.txt')) FROM range(1))"
      })
  void excludedFileIsNotRead(String condition) {
    assertThat(collectText(load().where(condition).select("bus"))).containsExactly("1", "2");
  }

  @Test
  void includedFileIsRead() {
    Dataset<Row> rows = load().where("_metadata.file_name = 'good.txt' OR bus = 1");
    assertThatThrownBy(rows::count).rootCause().isInstanceOf(CorruptInputException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BINARY", "STRING", "DECIMAL(5, 2)"})
  void dynamicPruningKeepsTheMatchingPartition(String type, @TempDir Path other) {
    session
        .read()
        .format(LineSource.FORMAT)
        .schema("bus INT, day " + type)
        .load(directory.toString())
        .createOrReplaceTempView("typed");
    session
        .sql("SELECT id, CAST(CAST(id AS STRING) AS %s) day FROM range(5)".formatted(type))
        .write()
        .parquet(other + "/days");
    Dataset<Row> joined =
        session.sql(
            "SELECT /*+ BROADCAST(d) */ bus FROM typed JOIN parquet.`%s/days` d USING (day) WHERE id = 1"
                .formatted(other));
    assertThat(collectText(joined)).containsExactly("1", "2");
  }

  @Test
  void zeroOpenCostWithoutSelectedFilesGivesNoRows() {
    session.conf().set("spark.sql.files.openCostInBytes", 0L);
    assertThat(load().where("day = 3").collectAsList()).isEmpty();
    assertThat(load().where("day = 3").count()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void filterOnAColumnWithSpecialCharactersWorks(ReadPath path) {
    String condition = "`wind speed` > 1 AND `T(K)` = 2 AND `温度` IN (2, 3)";
    Dataset<Row> rows = path.read(session, directory.resolve("day=1"), Map.of(), condition);
    assertThat(collectText(rows.select("bus"))).containsExactly("2");
  }

  private Dataset<Row> load() {
    return session.read().format(LineSource.FORMAT).load(directory.toString());
  }
}
