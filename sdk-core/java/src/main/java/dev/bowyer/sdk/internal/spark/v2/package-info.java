/** Spark's V2 file source, which {@code load()} uses. */
@NullMarked
package dev.bowyer.sdk.internal.spark.v2;

import org.jspecify.annotations.NullMarked;
