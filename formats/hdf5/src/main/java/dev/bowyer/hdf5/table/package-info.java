/** Maps datasets to a table, partitions its rows among tasks, and assembles batches from chunks. */
@NullMarked
package dev.bowyer.hdf5.table;

import org.jspecify.annotations.NullMarked;
