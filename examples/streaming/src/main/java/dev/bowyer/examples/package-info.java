/** Spark jobs that use the {@code arinc429} source. */
@NullMarked
package dev.bowyer.examples;

import org.jspecify.annotations.NullMarked;
