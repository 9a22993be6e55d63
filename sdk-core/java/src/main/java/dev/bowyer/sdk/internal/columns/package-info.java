/** Builds Arrow batches from the values of a Java decoder, one row at a time. */
@NullMarked
package dev.bowyer.sdk.internal.columns;

import org.jspecify.annotations.NullMarked;
