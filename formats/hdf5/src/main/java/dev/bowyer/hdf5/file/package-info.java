/**
 * Parses the structures of the HDF5 File Format Specification.
 *
 * <p>File content is untrusted. Each read is checked against the file size before its buffer is
 * allocated, and each traversal is bounded. Corrupt data throws {@link
 * dev.bowyer.sdk.BadFileException}, and an I/O error throws {@link java.io.UncheckedIOException}.
 * Addresses are offsets from the first byte of the file unless they are named relative.
 */
@NullMarked
package dev.bowyer.hdf5.file;

import org.jspecify.annotations.NullMarked;
