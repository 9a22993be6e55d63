/** Runs a decoder on a file in memory, for unit tests. */
@NullMarked
package dev.bowyer.sdk.testing;

import org.jspecify.annotations.NullMarked;
