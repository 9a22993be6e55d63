/**
 * Splitting and resynchronization for {@link dev.bowyer.sdk.RecordFormat}.
 *
 * <p>The Rust crate's {@code stream} module implements the same algorithm. Both replay {@code
 * test-vectors/record-splitting.json}.
 */
@NullMarked
package dev.bowyer.sdk.internal.records;

import org.jspecify.annotations.NullMarked;
