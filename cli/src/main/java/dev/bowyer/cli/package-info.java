/** The entry point of the {@code bowyer} command, with the bundled formats and plug-ins. */
@NullMarked
package dev.bowyer.cli;

import org.jspecify.annotations.NullMarked;
