package dev.bowyer.integration;

import org.apache.spark.sql.SparkSession;

/** Spark's two data source APIs. {@code load()} uses V2; streams and catalog tables use V1. */
enum SourceApi {
  V2,
  V1;

  /** Returns a new session in which {@code load()} uses this API. */
  SparkSession createSession(SparkSession spark) {
    SparkSession session = spark.newSession();
    if (this == V1) {
      session.conf().set("spark.sql.sources.useV1SourceList", "arinc429,hdf5,json,parquet");
    }
    return session;
  }
}
