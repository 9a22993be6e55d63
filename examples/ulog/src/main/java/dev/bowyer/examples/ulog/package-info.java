/** Wraps a parser of PX4 ULog logs as the Spark source {@code ulog}. */
@NullMarked
package dev.bowyer.examples.ulog;

import org.jspecify.annotations.NullMarked;
