/** The read loop over one split, and type widening. */
@NullMarked
package dev.bowyer.sdk.internal.read;

import org.jspecify.annotations.NullMarked;
