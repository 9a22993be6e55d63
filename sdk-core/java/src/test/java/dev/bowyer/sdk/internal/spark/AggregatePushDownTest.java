package dev.bowyer.sdk.internal.spark;

import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.ReadRequest;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pushed aggregates equal Spark's on a copy of the table, for the extreme values of each type. */
class AggregatePushDownTest {
  private static final List<Field> FIELDS =
      List.of(
          Field.nullable("name", MinorType.VARCHAR.getType()),
          Field.nullable("flag", MinorType.BIT.getType()),
          Field.nullable("i8", MinorType.TINYINT.getType()),
          Field.nullable("i16", MinorType.SMALLINT.getType()),
          Field.nullable("i64", MinorType.BIGINT.getType()),
          Field.nullable("f32", MinorType.FLOAT4.getType()),
          Field.nullable("f64", MinorType.FLOAT8.getType()),
          Field.nullable("day", MinorType.DATEDAY.getType()),
          Field.nullable("span", new ArrowType.Duration(TimeUnit.MICROSECOND)),
          Field.nullable("price", new ArrowType.Decimal(9, 2, 128)));

  /** The values of one group. No floating-point sum depends on the order of its terms. */
  @SuppressWarnings("ArrayRecordComponent") // Groups are never compared or changed.
  private record Group(String name, double[] doubles, long... longs) {}

  private static final double NAN = Double.NaN;
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final List<Group> GROUPS =
      List.of(
          new Group("plain", new double[] {1.5, -2.25, 0, 1024}, 1, -7, 0, 1L << 40),
          new Group("zero first", new double[] {0.0, -0.0}, 0),
          new Group("negative zero first", new double[] {-0.0, 0.0}, 0),
          new Group("only negative zero", new double[] {-0.0}, -1),
          new Group("NaN first", new double[] {NAN, 1, INFINITY}, 2),
          new Group("NaN later", new double[] {-1, NAN, 3}, 3),
          new Group("only NaN", new double[] {NAN}, 4),
          new Group("infinities", new double[] {INFINITY, -INFINITY}, 5),
          new Group("only negative infinity", new double[] {-INFINITY}, 6),
          new Group("overflow", new double[] {1}, 1L << 62),
          new Group("underflow", new double[] {1}, Long.MIN_VALUE),
          new Group("transient overflow", new double[] {1}, Long.MAX_VALUE, 1, -Long.MAX_VALUE, -1),
          new Group("only nulls", new double[0]));
  private static final int VALUES_PER_GROUP = 4;

  @TempDir static Path directory;

  @BeforeAll
  static void createViews() throws IOException {
    ScriptedSource.writeFile(directory.resolve("part=1"));
    ScriptedSource.writeFile(directory.resolve("part=2"));
    Dataset<Row> table = createReader().load(directory.toString());
    table.localCheckpoint().createOrReplaceTempView("copied");
    table.createOrReplaceTempView("pushed");
    TestSpark.getSession().udf().register("is_short", udf(new IsShort(), DataTypes.BooleanType));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name, min(f64), max(f64), sum(f64), avg(f64), count(f64), min(f32), max(f32),"
            + " sum(f32), try_avg(f32) FROM %s GROUP BY name",
        "SELECT name, try_sum(i64), try_sum(span), min(i64), max(span), count(*) FROM %s GROUP BY 1",
        "SELECT name, avg(i64), try_avg(i64) FROM %s WHERE name <> 'transient overflow' GROUP BY 1",
        "SELECT flag, day, i8, sum(i8), avg(i8), sum(i16), min(i16), max(day), sum(part), avg(part),"
            + " count(price) FROM %s GROUP BY flag, day, i8",
        "SELECT sum(i64), sum(span), avg(i64) FROM %s WHERE name = 'plain'",
        "SELECT count(*), count(f64), sum(f64), avg(i8), min(f32), sum(i64) FROM %s WHERE f64 = 77",
        "SELECT count(*), sum(f64), avg(f64) FROM %s WHERE part = 3",
        "SELECT a, b, max(v) - min(v) FROM (SELECT i16 a, i16 b, i8 v FROM %s) GROUP BY a, b"
            + " HAVING sum(v) <> 0",
        "SELECT id, (SELECT count(*) FROM %s WHERE i8 = id AND f64 > 0) FROM range(-3, 9)"
      })
  void aggregatesMatchSpark(String query) {
    assertPushedResultMatches(query);
  }

  /** One query has many scans, which must not be taken for each other when Spark reuses them. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "f64 = 0; f64 < 0; f64 <= -0.0D; f64 > 1; f64 >= double('NaN'); f64 < double('NaN');"
            + " f64 > double('Infinity'); f32 = float('NaN'); f32 >= -2.25F; f64 <=> 0",
        "i64 > 9223372036854775807; i64 >= 9223372036854775807; i64 < -9223372036854775808;"
            + " i64 <= -9223372036854775808; i8 BETWEEN -1 AND 1; day > DATE'1970-01-01';"
            + " span < INTERVAL '0' SECOND; price > 0.5",
        "name LIKE '%NaN%' OR i8 IS NULL; i8 <> 0 AND 10 / i8 > 4; NOT flag; 0 < i16;"
            + " part + i8 = 2; _corrupt_record IS NOT NULL; name IS NULL;"
            + " exists(array(i8, i16), x -> x = 2)"
      })
  void filtersMatchSpark(String conditions) {
    List<String> branches =
        List.of(conditions.split("; ", -1)).stream()
            .map(condition ->
                "SELECT count(*), sum(i16) FROM %1$s WHERE " + condition.replace("%", "%%"))
            .toList();

    assertPushedResultMatches(String.join(" UNION ALL ", branches));
    assertThat(explainQuery(String.join(" UNION ALL ", branches).formatted("pushed")))
        .doesNotContainPattern("- Filter ");
  }

  @Test
  void integerSumWrapsAroundWithoutAnsiMode() {
    TestSpark.getSession().conf().set("spark.sql.ansi.enabled", false);
    try {
      assertPushedResultMatches("SELECT name, sum(i64), count(*), max(i64) FROM %s GROUP BY name");
    } finally {
      TestSpark.getSession().conf().unset("spark.sql.ansi.enabled");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sum(i64) FROM %s WHERE name = 'transient overflow' | [ARITHMETIC_OVERFLOW
          sum(span) FROM %s WHERE name = 'underflow'         | ARITHMETIC_OVERFLOW
          count(*) FROM %s WHERE 1 / i8 > 0                  | [DIVIDE_BY_ZERO
          """)
  void errorsMatchSpark(String query, String errorCondition) {
    assertThat(explainQuery("SELECT " + query.formatted("pushed"))).contains("PushedAggregation");
    for (String table : List.of("copied", "pushed")) {
      assertThatThrownBy(() -> runSql("SELECT " + query.formatted(table)).collectAsList())
          .isInstanceOf(ArithmeticException.class)
          .hasMessageContaining(errorCondition);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          count(DISTINCT i8) FROM pushed                     | has DISTINCT
          sum(i8) FILTER (WHERE flag) FROM pushed            | FILTER
          stddev(f64) FROM pushed                            | is not count, min, max, sum or avg
          max(name) FROM pushed                              | has the type STRING
          sum(price) FROM pushed                             | has the type DECIMAL(9,2)
          avg(span) FROM pushed                              | has the type INTERVAL DAY TO SECOND
          sum(f64 * 2) FROM pushed                           | is not a column of the scan
          count(*) FROM pushed GROUP BY i64                  | has the type BIGINT
          count(*) FROM pushed GROUP BY i8 % 2               | is not a column of the scan
          count(*) FROM pushed WHERE rand() < f64            | is nondeterministic
          count(*) FROM pushed WHERE is_short(name)          | calls a UDF
          count(*) FROM pushed WHERE i64 = (SELECT max(id) FROM range(2)) | depends on another query
          count(*) FROM (SELECT * FROM pushed LIMIT 3)       | the operator GlobalLimit
          """)
  void reasonForNoPushDownIsLogged(String query, String reason) {
    assertNotPushed(runSql("SELECT " + query), reason);
  }

  @Test
  void optionTurnsPushDownOff() {
    Dataset<Row> table =
        createReader().option("aggregatePushdown", false).load(directory.toString());

    assertNotPushed(table.groupBy("name").count(), "the option aggregatePushdown is false");
  }

  private static void assertPushedResultMatches(String query) {
    assertThat(explainQuery(query.formatted("pushed"))).contains("PushedAggregation");
    // Unlike rows, their texts distinguish -0.0 from 0.0.
    List<String> actual = TestSpark.collectText(runSql(query.formatted("pushed")));
    List<String> expected = TestSpark.collectText(runSql(query.formatted("copied")));
    assertThat(actual).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
  }

  private static void assertNotPushed(Dataset<Row> query, String reason) {
    StringWriter log = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("test").setTarget(log).build();
    appender.start();
    Logger logger = (Logger) LogManager.getLogger("bowyer.scripted");
    logger.addAppender(appender);
    logger.setAdditive(false);
    logger.setLevel(Level.INFO);
    try {
      assertThat(query.queryExecution().sparkPlan().toString()).doesNotContain("PushedAggregation");
    } finally {
      logger.setLevel(Level.OFF);
      logger.removeAppender(appender);
    }
    assertThat(log.toString()).contains("Cannot push down the aggregate", reason);
  }

  private static String explainQuery(String query) {
    return runSql(query).queryExecution().sparkPlan().toString();
  }

  private static Dataset<Row> runSql(String query) {
    return TestSpark.getSession().sql(query);
  }

  private static DataFrameReader createReader() {
    return ScriptedSource.createReader(FIELDS, AggregatePushDownTest::fillBatch)
        .option("mode", "PERMISSIVE");
  }

  /** Each batch has the next value of each group. The last batch has no nulls in the keys. */
  private static int fillBatch(int batch, VectorSchemaRoot root, ReadRequest request) {
    if (batch == VALUES_PER_GROUP) {
      return -1;
    }
    request.report().badRecord(batch, 1, "scripted");
    Random random = new Random(batch);
    for (int row = 0; row < GROUPS.size(); row++) {
      Group group = GROUPS.get(row);
      ((VarCharVector) root.getVector("name"))
          .setSafe(row, group.name().getBytes(StandardCharsets.UTF_8));
      if (batch == VALUES_PER_GROUP - 1 || random.nextInt(5) > 0) {
        ((BitVector) root.getVector("flag")).setSafe(row, random.nextInt(2));
        ((TinyIntVector) root.getVector("i8")).setSafe(row, random.nextInt(5) - 2);
        ((SmallIntVector) root.getVector("i16")).setSafe(row, random.nextInt(1 << 16));
        ((DateDayVector) root.getVector("day")).setSafe(row, random.nextInt(3) - 1);
        ((DecimalVector) root.getVector("price")).setSafe(row, BigDecimal.valueOf(9L * row, 2));
      }
      if (group.doubles().length > 0) {
        double real = group.doubles()[batch % group.doubles().length];
        long integer = group.longs()[batch % group.longs().length];
        ((Float4Vector) root.getVector("f32")).setSafe(row, (float) real);
        ((Float8Vector) root.getVector("f64")).setSafe(row, real);
        ((BigIntVector) root.getVector("i64")).setSafe(row, integer);
        ((DurationVector) root.getVector("span")).setSafe(row, integer);
      }
    }
    return GROUPS.size();
  }

  private static final class IsShort implements UDF1<String, Boolean> {
    private static final long serialVersionUID = 1;

    @Override
    public Boolean call(String text) {
      return text != null && text.length() < 6;
    }
  }
}
