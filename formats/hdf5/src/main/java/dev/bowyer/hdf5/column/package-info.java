/** Writes runs of stored values into Arrow buffers, without boxing. */
@NullMarked
package dev.bowyer.hdf5.column;

import org.jspecify.annotations.NullMarked;
