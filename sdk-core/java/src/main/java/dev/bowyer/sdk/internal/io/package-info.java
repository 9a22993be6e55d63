/** Hadoop streams, the block cache and decompression. */
@NullMarked
package dev.bowyer.sdk.internal.io;

import org.jspecify.annotations.NullMarked;
