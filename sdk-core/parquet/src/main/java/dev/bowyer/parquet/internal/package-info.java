/** The implementation. It shares no class with a connector, whose copy of the SDK is relocated. */
@NullMarked
package dev.bowyer.parquet.internal;

import org.jspecify.annotations.NullMarked;
