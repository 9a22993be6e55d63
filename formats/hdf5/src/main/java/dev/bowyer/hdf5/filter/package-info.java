/** Decodes the filters that a writer applied to a chunk. */
@NullMarked
package dev.bowyer.hdf5.filter;

import org.jspecify.annotations.NullMarked;
