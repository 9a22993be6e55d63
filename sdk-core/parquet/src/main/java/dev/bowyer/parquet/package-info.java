/** Writes the Arrow batches of any connector as Parquet. */
@NullMarked
package dev.bowyer.parquet;

import org.jspecify.annotations.NullMarked;
