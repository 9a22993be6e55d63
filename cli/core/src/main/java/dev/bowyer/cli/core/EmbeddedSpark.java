package dev.bowyer.cli.core;

import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Configures a Spark session, and starts it lazily. */
final class EmbeddedSpark {
  private static final String LOOPBACK_ADDRESS = "127.0.0.1";

  private final String master;
  private final Map<String, String> properties;
  private final ConnectorRegistry registry;
  private @Nullable SparkSession session;

  EmbeddedSpark(String master, Map<String, String> properties, ConnectorRegistry registry) {
    this.master = master;
    this.properties = properties;
    this.registry = registry;
  }

  boolean isLocal() {
    return master.startsWith("local");
  }

  SparkSession getSession() {
    if (session == null) {
      session = SparkSession.builder().config(createSparkConf()).getOrCreate();
    }
    return session;
  }

  private SparkConf createSparkConf() {
    SparkConf conf =
        new SparkConf()
            .setAppName("bowyer")
            .setMaster(master)
            .set("spark.ui.enabled", "false")
            .set("spark.ui.showConsoleProgress", System.getProperty("bowyer.progress", "false"))
            .set("spark.sql.session.timeZone", "UTC")
            .set("spark.sql.datetime.java8API.enabled", "true")
            .set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
            // With isolation, a task requests each generated class from the driver first.
            .set("spark.sql.artifact.isolation.enabled", "false");
    if (isLocal()) {
      Utils.setCustomHostname(LOOPBACK_ADDRESS);
      conf.set("spark.driver.host", LOOPBACK_ADDRESS)
          .set("spark.driver.bindAddress", LOOPBACK_ADDRESS)
          .set("spark.sql.shuffle.partitions", "" + Runtime.getRuntime().availableProcessors());
    }
    // The executors of local-cluster are separate JVMs, so they need the jars too.
    if (!master.matches("local(\\[.*])?")) {
      conf.set("spark.jars", String.join(",", registry.getJarUrls()));
    }
    properties.forEach(conf::set);
    return conf;
  }
}
