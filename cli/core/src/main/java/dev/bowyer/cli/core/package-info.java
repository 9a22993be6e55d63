/**
 * The format-independent commands of {@code bowyer}. Every row comes from a connector. A plug-in
 * adds a command by implementing {@link Subcommand}.
 */
@NullMarked
package dev.bowyer.cli.core;

import org.jspecify.annotations.NullMarked;
