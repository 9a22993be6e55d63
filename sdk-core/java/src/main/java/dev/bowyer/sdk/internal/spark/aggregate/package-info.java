/** Aggregate push-down. */
@NullMarked
package dev.bowyer.sdk.internal.spark.aggregate;

import org.jspecify.annotations.NullMarked;
