/** Wraps a parser of ArduPilot DataFlash logs as the Spark source {@code dataflash}. */
@NullMarked
package dev.bowyer.examples.dataflash;

import org.jspecify.annotations.NullMarked;
