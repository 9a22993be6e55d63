/** Translation of Spark's predicates. */
@NullMarked
package dev.bowyer.sdk.internal.spark.filter;

import org.jspecify.annotations.NullMarked;
