package dev.bowyer.sdk.internal.spark;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The local Spark that the tests share. */
final class TestSpark {
  private TestSpark() {}

  static SparkSession getSession() {
    SparkSession.clearActiveSession();
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toUri().toString())
        .getOrCreate();
  }

  static SparkSession createSession(Map<String, String> settings) {
    SparkSession session = getSession().newSession();
    settings.forEach(session.conf()::set);
    return session;
  }

  static String createUniqueName() {
    return "t" + UUID.randomUUID().toString().replace("-", "");
  }

  /** Returns each row as its comma-separated values. */
  static List<String> collectText(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(",")).toList();
  }
}
