/** Spark's V1 file source: streams, catalog tables and SQL on a path. */
@NullMarked
package dev.bowyer.sdk.internal.spark.v1;

import org.jspecify.annotations.NullMarked;
