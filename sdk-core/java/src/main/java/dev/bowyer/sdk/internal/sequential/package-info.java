/** Adapts a {@link dev.bowyer.sdk.SequentialFormat} to a {@link dev.bowyer.sdk.FormatReader}. */
@NullMarked
package dev.bowyer.sdk.internal.sequential;

import org.jspecify.annotations.NullMarked;
