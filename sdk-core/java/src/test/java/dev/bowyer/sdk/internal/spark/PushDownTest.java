package dev.bowyer.sdk.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.ReadRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pushed-down query returns the same rows as Spark does on a copy of the table. */
class PushDownTest {
  private static final List<Field> FIELDS =
      List.of(
          Field.nullable("id", MinorType.INT.getType()),
          Field.nullable("small", MinorType.INT.getType()),
          Field.nullable("name", MinorType.VARCHAR.getType()),
          Field.nullable("big", MinorType.BIGINT.getType()),
          Field.nullable("real", MinorType.FLOAT8.getType()));
  private static final String[] NAMES = {"", "a", "a\0", "seven77", "eight888", "größer als acht"};
  private static final long[] BIG = {Long.MIN_VALUE, -1, 0, 7, Long.MAX_VALUE};
  private static final double[] REAL = {Double.NaN, -1e300, -2.5, 0, 3, Double.NEGATIVE_INFINITY};
  private static final int BATCH = 6000;

  @TempDir static Path directory;

  @BeforeAll
  static void copyTheRows() throws IOException {
    ScriptedSource.writeFile(directory.resolve("part=1"));
    ScriptedSource.writeFile(directory.resolve("part=2"));
    createPermissiveReader()
        .load(directory.toString())
        .localCheckpoint()
        .createOrReplaceTempView("copied");
    createPermissiveReader().load(directory.toString()).createOrReplaceTempView("pushed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), count(name), min(big), max(big), min(real), max(real) FROM %s",
        "SELECT name, count(*), count(real), min(real), max(small) FROM %s GROUP BY name",
        "SELECT small, name, part, min(big), count(*) FROM %s GROUP BY small, name, part",
        "SELECT count(*), min(part), max(id) FROM %s WHERE part = 2",
        "SELECT n, count(*) FROM (SELECT count(*) n FROM %s GROUP BY id) GROUP BY n",
        "SELECT DISTINCT name FROM %s",
        "SELECT count(*), max(id) FROM %s WHERE part = 3",
        "SELECT count(*), count(_corrupt_record) FROM %s"
      })
  void aggregatesMatchSpark(String query) {
    assertSame(query, "PushedAggregation");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "small = 1 OR small > 2",
        "small NOT IN (0, 2) AND name <> 'a'",
        "name IN ('', 'eight888', NULL) OR name <> 'a'",
        "name <> 'a' AND name <> '' AND small <=> -1",
        "(small = 1 AND name = 'a') OR (small < 0 AND big = 7)",
        "big > 7 OR big <= -9223372036854775808",
        "small >= 0 AND small < 3 AND (id = 5 OR name IS NULL)"
      })
  void filtersMatchSpark(String condition) {
    assertSame("SELECT count(*), sum(id) FROM %s WHERE " + condition, "PushedAggregation");
    assertThat(getScanDescription("SELECT id FROM pushed WHERE " + condition))
        .doesNotContain("PushedFilters: []");
  }

  private static void assertSame(String query, String expectedPlanText) {
    createPermissiveReader();
    assertThat(runSql(query.formatted("pushed")).collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(runSql(query.formatted("copied")).collectAsList());
    assertThat(getScanDescription(query.formatted("pushed"))).contains(expectedPlanText);
  }

  private static String getScanDescription(String query) {
    return runSql(query)
        .queryExecution()
        .sparkPlan()
        .collectLeaves()
        .toList()
        .map(leaf -> leaf.verboseStringWithOperatorId())
        .mkString();
  }

  private static Dataset<Row> runSql(String query) {
    return TestSpark.getSession().sql(query);
  }

  private static DataFrameReader createPermissiveReader() {
    return ScriptedSource.createReader(FIELDS, PushDownTest::fill).option("mode", "PERMISSIVE");
  }

  /**
   * Drops exactly the rows that the filters on {@code small}, {@code name} and {@code big} allow it
   * to.
   */
  private static int fill(int batch, VectorSchemaRoot root, ReadRequest request) {
    if (batch == 4) {
      return -1;
    }
    request.report().badRecord(batch, 1, "scripted");
    Random random = new Random(batch);
    int row = 0;
    for (int id = batch * BATCH; id < (batch + 1) * BATCH; id++) {
      Integer small = random.nextInt(9) == 0 ? null : random.nextInt(5) - 1;
      String name = random.nextInt(9) == 0 ? null : NAMES[random.nextInt(NAMES.length)];
      Long big = name == null ? null : BIG[random.nextInt(BIG.length)];
      int real = random.nextInt(1 + (name == null ? 0 : name.length()));
      if (allows(request, "small", small)
          && allows(request, "name", name)
          && allows(request, "big", big)) {
        ((IntVector) root.getVector("id")).setSafe(row, id);
        if (small != null) {
          ((IntVector) root.getVector("small")).setSafe(row, small);
        }
        if (name != null) {
          ((VarCharVector) root.getVector("name")).setSafe(row, name.getBytes(UTF_8));
          ((BigIntVector) root.getVector("big")).setSafe(row, big);
          ((Float8Vector) root.getVector("real")).setSafe(row, REAL[(real + 1) % REAL.length]);
        }
        row++;
      }
    }
    return row;
  }

  private static boolean allows(ReadRequest request, String column, Object value) {
    Filter filter = request.filters().get(column);
    return filter == null
        || (value instanceof String text && ((Filter.Strings) filter).allows(text))
        || (value instanceof Number number
            && ((Filter.Integers) filter).allows(number.longValue()));
  }
}
