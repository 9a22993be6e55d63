/** Arrow vectors as Spark column vectors. */
@NullMarked
package dev.bowyer.sdk.internal.spark.vector;

import org.jspecify.annotations.NullMarked;
