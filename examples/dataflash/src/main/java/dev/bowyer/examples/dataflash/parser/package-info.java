/** A parser of ArduPilot DataFlash logs that depends on neither Arrow nor Bowyer. */
@NullMarked
package dev.bowyer.examples.dataflash.parser;

import org.jspecify.annotations.NullMarked;
