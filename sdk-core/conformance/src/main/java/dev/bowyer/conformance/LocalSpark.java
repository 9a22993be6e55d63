package dev.bowyer.conformance;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** One small Spark on the loopback interface, for all the tests of a JVM. */
public final class LocalSpark {
  private LocalSpark() {}

  /**
   * Returns a new session, whose settings the caller may change. Do not stop it. Its time zone is
   * UTC, and times come back as {@code java.time} values.
   */
  public static SparkSession session() {
    JvmOptionsCheck.run();
    SparkSession session =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toUri().toString())
            // A class loader for each session would compile every query's code again.
            .config("spark.sql.artifact.isolation.enabled", false)
            .getOrCreate()
            .newSession();
    session.conf().set("spark.sql.session.timeZone", "UTC");
    session.conf().set("spark.sql.datetime.java8API.enabled", true);
    session.conf().set("spark.sql.shuffle.partitions", 2);
    // Spark takes the classes of collected times from the active session, not from the query's.
    SparkSession.setActiveSession(session);
    return session;
  }
}
