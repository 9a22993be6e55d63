/**
 * The {@code tree} and {@code attributes} views. An unreadable object or attribute does not fail
 * the query: its row has a value in the {@code error} column.
 */
@NullMarked
package dev.bowyer.hdf5.listing;

import org.jspecify.annotations.NullMarked;
