/**
 * The {@code hdf5} data source.
 *
 * <p>{@code file} parses the file structure and locates chunks, {@code filter} decodes chunks,
 * {@code cf} converts stored numbers to physical values, and {@code column} writes values into
 * Arrow buffers. {@code table} maps the selected datasets to tables and reads their rows. {@code
 * listing} implements the {@code tree} and {@code attributes} views.
 */
@NullMarked
package dev.bowyer.hdf5;

import org.jspecify.annotations.NullMarked;
