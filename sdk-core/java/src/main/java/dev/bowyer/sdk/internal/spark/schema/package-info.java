/** Matching and merging the schemas of tables and files. */
@NullMarked
package dev.bowyer.sdk.internal.spark.schema;

import org.jspecify.annotations.NullMarked;
