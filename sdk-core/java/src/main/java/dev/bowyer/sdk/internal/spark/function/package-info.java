/** SQL functions, which decode the values of a column instead of files. */
@NullMarked
package dev.bowyer.sdk.internal.spark.function;

import org.jspecify.annotations.NullMarked;
