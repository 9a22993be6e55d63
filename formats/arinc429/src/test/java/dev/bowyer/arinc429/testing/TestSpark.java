package dev.bowyer.arinc429.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bowyer.conformance.LocalSpark;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Cached {@link LocalSpark} sessions. Options and settings are {@code "key=value"} strings. */
public final class TestSpark {
  public static final String FORMAT = "arinc429";

  private static final Map<Map<String, String>, SparkSession> SESSIONS = new ConcurrentHashMap<>();

  private TestSpark() {}

  /** Returns a session with these SQL settings. It is shared, so do not modify it. */
  public static SparkSession getSession(String... settings) {
    return SESSIONS.computeIfAbsent(
        parseEntries(settings),
        entries -> {
          SparkSession session = LocalSpark.session();
          session.conf().set("spark.sql.maxMetadataStringLength", 1000);
          entries.forEach(session.conf()::set);
          return session;
        });
  }

  /** Reads a file or directory through the DataFrame API. */
  public static Dataset<Row> read(Path path, String... options) {
    return read(getSession(), path, options);
  }

  public static Dataset<Row> read(SparkSession session, Path path, String... options) {
    return session.read().format(FORMAT).options(parseEntries(options)).load(path.toString());
  }

  /**
   * Returns a file of the public test corpus, or skips the test if {@code bowyer.corpus} is not
   * set.
   */
  public static Path getCorpusFile(String name) {
    String root = System.getProperty("bowyer.corpus", "");
    assumeTrue(!root.isEmpty(), "Requires -Dbowyer.corpus=DIR");
    return Path.of(root, "arinc429", name);
  }

  /** Returns a name for a table or view that no other test uses. */
  public static String createUniqueName() {
    return "t" + UUID.randomUUID().toString().replace("-", "");
  }

  public static Map<String, String> parseEntries(String... settings) {
    Map<String, String> entries = new HashMap<>();
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      entries.put(pair[0], pair[1]);
    }
    return entries;
  }
}
