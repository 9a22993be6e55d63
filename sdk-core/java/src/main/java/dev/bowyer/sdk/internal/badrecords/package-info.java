/** Parse modes, and the files under {@code badRecordsPath} and {@code metricsPath}. */
@NullMarked
package dev.bowyer.sdk.internal.badrecords;

import org.jspecify.annotations.NullMarked;
