package dev.bowyer.integration;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;

/**
 * Generates seeded SQL queries on the view {@code t}. Their results are deterministic, except for
 * the rounding of floating-point sums.
 */
final class QueryGenerator {
  static final int KIND_COUNT = 10;

  private static final List<String> PARTITION_FILTERS =
      List.of(
          "tail LIKE ANY ('N1__')",
          "tail LIKE ANY ('N2__')",
          "tail LIKE ANY ('N2__', 'N3__')",
          "tail = 'N303'",
          "tail <> 'N101'",
          "tail IS NULL",
          "tail = 'absent'",
          "day = DATE'2024-06-12'",
          "day > DATE'2024-06-12' OR tail = 'N101'");

  private final Random random;
  private final List<String> keys;
  private final List<String> ordered;
  private final List<String> filtered;
  private final List<String> numeric;
  private final String allColumns;

  /** SQL literals of values that occur in each filtered column. */
  private final Map<String, List<String>> literals = new TreeMap<>();

  /**
   * Creates a generator for a table with the partition columns {@code tail} and {@code day}.
   *
   * @param keys columns with few distinct values
   * @param ordered numeric and time columns
   */
  QueryGenerator(long seed, Dataset<Row> table, List<String> keys, List<String> ordered) {
    this.random = new Random(seed);
    this.keys = keys;
    this.ordered = ordered;
    this.filtered = Stream.concat(keys.stream(), ordered.stream()).toList();
    this.numeric =
        filtered.stream()
            .filter(column -> table.schema().apply(column).dataType() instanceof NumericType)
            .toList();
    this.allColumns = String.join(", ", table.columns());
    for (String column : filtered) {
      String type = table.schema().apply(column).dataType().sql();
      literals.put(
          column,
          table
              .where(column + " IS NOT NULL")
              .selectExpr("CAST(" + column + " AS STRING) text")
              .distinct()
              .selectExpr("text", "hash(text) rank")
              .orderBy("rank", "text")
              .limit(20)
              .select("text")
              .as(Encoders.STRING())
              .collectAsList()
              .stream()
              .map(text -> "CAST(\"%s\" AS %s)".formatted(text, type))
              .toList());
    }
  }

  /** Returns a query of the kind with this index, modulo the number of kinds. */
  String generateQuery(int kind) {
    return switch (kind % KIND_COUNT) {
      case 0 -> "SELECT %s FROM t WHERE %s".formatted(generateChecksum(), generateCondition(2));
      case 1 ->
          "SELECT %s, %s FROM t WHERE %s GROUP BY %1$s"
              .formatted(choose(keys), generateAggregates(), generateCondition(2));
      case 2 -> "SELECT %s FROM t".formatted(generateAggregates()) + generateOptionalWhere();
      case 3 -> {
        String key = choose(keys) + choose(List.of("", ", tail", ", day"));
        yield "SELECT %s, %s FROM t%s GROUP BY %1$s"
            .formatted(key, generateAggregates(), generateOptionalWhere());
      }
      case 4 ->
          "SELECT count(*) FROM (SELECT %s FROM t%s LIMIT %s)"
              .formatted(choose(filtered), generateOptionalWhere(), 1 << random.nextInt(15));
      case 5 ->
          "SELECT %s FROM t WHERE %s ORDER BY 1 DESC LIMIT 5"
              .formatted(choose(ordered), generateCondition(1));
      case 6 -> {
        String aggregate = "(SELECT max(%s) FROM t WHERE %%s)".formatted(choose(ordered));
        String count = "(SELECT count(*) FROM t WHERE %s)";
        String subquery = random.nextBoolean() ? aggregate : count;
        yield "SELECT %s, %s"
            .formatted(
                subquery.formatted(choose(PARTITION_FILTERS)),
                subquery.formatted(choose(PARTITION_FILTERS)));
      }
      case 7 -> {
        String side = "SELECT %s k, count(*) n FROM t WHERE %%s GROUP BY 1".formatted(choose(keys));
        String combination =
            random.nextBoolean()
                ? "%s UNION ALL %s"
                : "SELECT * FROM (%s) FULL JOIN (%s) USING (k)";
        yield combination.formatted(
            side.formatted(choose(PARTITION_FILTERS)), side.formatted(choose(PARTITION_FILTERS)));
      }
      case 8 ->
          ("SELECT %s FROM t WHERE (%s) AND day IN" + " (SELECT day FROM t WHERE (%s) AND %s)")
              .formatted(
                  generateChecksum(),
                  choose(PARTITION_FILTERS),
                  choose(PARTITION_FILTERS),
                  generateCondition(0));
      default ->
          "SELECT %s FROM t WHERE tail %s (SELECT max(tail) FROM t WHERE %s)"
              .formatted(
                  generateChecksum(), choose(List.of("=", "<", "<>")), choose(PARTITION_FILTERS));
    };
  }

  /** Returns a condition with at most {@code depth} levels of boolean operators. */
  String generateCondition(int depth) {
    if (depth > 0 && random.nextInt(4) > 0) {
      return "%s(%s %s %s)"
          .formatted(
              random.nextInt(5) == 0 ? "NOT " : "",
              generateCondition(depth - 1),
              choose(List.of("AND", "AND", "OR")),
              generateCondition(depth - 1));
    }
    String column = choose(filtered);
    List<String> values = Objects.requireNonNull(literals.get(column));
    return switch (random.nextInt(8)) {
      case 0 -> "(" + choose(PARTITION_FILTERS) + ")";
      case 1 -> column + choose(List.of(" IS NULL", " IS NOT NULL"));
      case 2 ->
          "%s %s (%s, %s)"
              .formatted(column, choose(List.of("IN", "NOT IN")), choose(values), choose(values));
      default ->
          "%s %s %s"
              .formatted(
                  column, choose(List.of("=", "<>", "<=>", "<", "<=", ">", ">=")), choose(values));
    };
  }

  /** Returns a small result that depends on every row. */
  private String generateChecksum() {
    return "count(*), sum(xxhash64(%s) %% 1000003)"
        .formatted(random.nextInt(3) == 0 ? allColumns : choose(filtered) + ", day");
  }

  private String generateAggregates() {
    return "count(*), count(%s), min(%s), max(%s), sum(%s), avg(%s)"
        .formatted(
            choose(filtered), choose(ordered), choose(ordered), choose(numeric), choose(numeric));
  }

  /** A filter on partition columns leaves a limit eligible for push-down. */
  private String generateOptionalWhere() {
    return switch (random.nextInt(4)) {
      case 0 -> " WHERE " + generateCondition(1);
      case 1 -> " WHERE " + choose(PARTITION_FILTERS);
      default -> "";
    };
  }

  private String choose(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
